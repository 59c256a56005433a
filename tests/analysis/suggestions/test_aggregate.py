import pytest

from bot.analysis.suggestions.aggregate import count_all_classifications, final_class


def pull(name, *classes):
    return {
        name: {f"{n}.py": {"result": [{"patchClass": c, "project": "a/b"}]} for n, c in enumerate(classes)}
    }


@pytest.mark.parametrize(
    ("classes", "expected"),
    [
        (["PN", "PN", "PA"], "PA"),
        (["NE", "NE", "PN"], "PN"),
        (["NE", "NE", "CC"], "NE"),
        (["NE", "OTHER EXT"], "CC"),
        (["ERROR", "NE"], "NE"),
        (["ERROR", "ERROR", "CC"], "ERROR"),
        ([], "CC"),
    ],
)
def test_class_of_a_pull_request(classes, expected):
    assert final_class([pull(7, *classes)])[0][7]["class"] == expected


def test_totals_count_an_item_without_a_class_as_an_error():
    results = pull("7", "PA", "OTHER EXT")
    results["7"]["0.py"]["result"].append({})
    totals = {"total_PA": 1, "total_PN": 0, "total_NE": 0, "total_CC": 1, "total_ERROR": 1}
    assert final_class([results]) == [{"7": {"totals": totals, "class": "PA", "project": "a/b"}}]


def test_distribution_over_pull_requests():
    classes = final_class([pull(1, "PA"), pull(2, "PA", "PN"), pull(3, "NE")])
    assert count_all_classifications(classes) == {"PA": 2, "PN": 0, "NE": 1, "CC": 0, "ERROR": 0}
