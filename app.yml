name: Assay
