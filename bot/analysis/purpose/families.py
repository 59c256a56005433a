"""Words of like meaning. What the model learns of a family holds for its rare words too."""

WORD_FAMILIES = {
    "speed": "perf performance fast faster speed speedup slow slower optimize optimise optimization "
    "optimized cache caching cached memoize lazy lazily allocation allocations alloc allocate "
    "overhead efficient efficiency parallel parallelize concurrently batch latency throughput "
    "expensive cheaper inline preallocate reuse copy copies clone memory cpu quadratic hot",
    "layout": "format formatting formatted reformat fmt rustfmt gofmt prettier lint linting linter "
    "eslint clippy flake black isort ruff whitespace indent indentation spacing spaces "
    "trailing newline semicolon semicolons quotes style styling cs checkstyle tabs blank",
    "fault": "fix bug crash panic error wrong incorrect incorrectly correct correctly properly broken "
    "break fail fails failure failing regression leak race deadlock hang invalid missing "
    "undefined null nil exception overflow issue prevent ensure handle guard escape respect "
    "preserve restore stale unexpected",
    "tidying": "refactor rename move extract split simplify cleanup clean tidy reorganize restructure "
    "consolidate unify dedupe deduplicate merge replace migrate convert rewrite decouple "
    "abstract helper internal unused dead redundant unnecessary legacy obsolete deprecated "
    "instead",
    "novelty": "add implement introduce support allow enable expose provide new option ability feature "
    "initial create configurable customize",
    "prose": "doc docs documentation document readme comment comments typo typos spelling grammar "
    "wording jsdoc docstring javadoc guide example examples link links clarify explain "
    "mention describe note",
    "testing": "test tests testing spec specs coverage flaky mock fixture assert assertion snapshot cover",
    "dependency": "bump upgrade update dependency dependencies deps version pin lockfile downgrade",
    "condition": "when if not no without after before while on only",
    "release": "release publish changelog prepare tag",
    "pipeline": "ci workflow action actions travis pipeline job docker build script",
}
