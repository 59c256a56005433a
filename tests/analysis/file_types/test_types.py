"""File types by path."""

from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.analysis.file_types import classify_path
from bot.analysis.file_types.paths import TYPE_RULES
from bot.analysis.file_types.rulebook import Rulebook
from bot.model.config import Config
from bot.model.files import FileType, Origin

EXAMPLES = {
    "test": """
        tests/test_cart.py  shop/conftest.py  cart/cart_test.go  src/Cart.test.tsx  spec/models/cart_spec.rb
        Shop.UnitTests/CartTests.cs  app/src/androidTest/java/Rules.kt  app/src/testDemo/shot.png
        tests/fixtures/notes.md  parser/testdata/go.mod  src/__snapshots__/cart.snap  e2e/login.ts
        tests/migrations/001.sql  test/components/button.js  benches/parse.rs
        pkg/settings/load_test.go  src/config/tests.rs  shop/config/test_load.py
        import/testdata_orders.csv  crates/cart/proptest-regressions/tax.txt""",
    "ui_component": """
        src/components/Button.tsx  src/components/Button/index.ts  app/views/carts/show.html.erb
        shop/templates/shop/cart.html  resources/views/cart.blade.php  src/app/cart.component.ts
        Sources/Cart/CartView.swift  Mac/MainWindowController.swift  app/src/main/res/layout/cart.xml
        app/src/main/java/com/acme/ui/cart/Row.kt  lib/shop_web/live/cart_live/index.ex  Pages/Cart.cshtml
        app/javascript/controllers/cart_controller.js  src/routes/cart/+page.svelte  src/Button.stories.ts
        Cart/CartViewModel+Paging.swift  src/tools/pinwidget.cpp  app/Filament/Resources/Pages/EditCart.php
        src/Form/Type/CartType.php  assets/controllers/cart_controller.js  frontend/src/Cart/CartTotals.js
        app/src/main/java/com/acme/feature/cart/CartRoute.kt  app/src/main/res/layout-w720dp/cart.xml
        app/src/main/java/com/acme/ui/migration/ImportScreen.kt  src/components/form/input.ts
        src/views/translations/filters.ts  src/library/albumview.cpp  app/src/main/java/com/acme/PagerAdapter.kt
        templates/cart/show.rs.html  mail/receipt.gotmpl  lib/shop/tui/tabs.rb
        app/javascript/elements/cart_total.js""",
    "api_route": """
        shop/urls.py  shop/views.py  shop/serializers.py  app/controllers/carts_controller.rb  config/routes.rb
        routes/web.php  app/Http/Requests/StoreCart.php  app/api/cart/route.ts  pages/api/cart.ts
        src/main/java/com/acme/cart/CartController.java  Shop/Dtos/Cart.cs  internal/handlers/cart.go
        proto/cart.proto  openapi.yaml  app/schemas/cart.py  server/cart-router/add.ts
        internal/api/cart_handlers.go  src/routes.rs  lib/shop_web/user_auth.ex  gen/cart.pb.go
        Shop.Api/Filters/Paging.cs  Sources/App/Controllers/CartController.swift  src/cart/cart.gateway.ts
        src/main/java/com/acme/cart/CreateCartRequest.java
        Shop/Models/CartUpdateModel.cs  Shop/ViewModels/CartVm.cs  app/api/routes/utils.py
        src/main/java/com/acme/api/model/Cart.java""",
    "service": """
        main.go  src/lib.rs  shop/pricing.py  lib/shop/tax.rb  src/cart.cpp  src/latest.ts  src/contest.py
        api/billing/invoices.py  frontend/src/api/cart.ts  ui/src/store/cart.ts  src/hooks/useCart.ts
        src/main/java/com/test/shop/Cart.java  src/main/java/org/acme/api/Plugin.java  nn/models/resnet.py
        src/history.ts  src/security.py  src/license.rs  home/components/light/sensor.py  src/docs/render.py
        apps/api/src/cart/totals.ts  app/models/cart/importer.rb  lib/cart/controllers/cart_controller.dart
        src/components/cart/useCart.ts  src/app/models/cart.model.ts  cmd/api/main.go  src/Polygon.js
        src/main/kotlin/com/acme/component/Clock.kt
        web/src/api/cart.ts  src/cart/useCart.tsx  src/string_view.h  src/jobs/dump_db.rs
        resources/scripts/api/getCart.ts  resources/scripts/plugins/useFlash.ts  Shop/Models/Navigation/Route.swift
        Shop.Api.External/MovieDb/Models/Genre.cs  src/main/java/com/acme/controller/facade/CartFacade.java""",
    "database": """
        shop/models.py  shop/migrations/0001_initial.py  db/migrate/1_create_carts.rb  app/models/cart.rb
        prisma/schema.prisma  src/main/java/com/acme/CartRepository.java  src/cart/cart.entity.ts  queries.sql
        Shop/Data/ShopDbContext.cs  priv/repo/migrations/1_carts.exs  src/main/resources/db/changelog/1.xml
        Shop/CartRepository.Queries.cs  data/src/main/java/com/acme/CartRepositoryImpl.kt  app/crud/cart.py
        internal/cart/repository.go  internal/storage/postgres/cart.go  lib/shop/accounts/user.ex
        db/knex_migrations/1.js  src/Entity/Api/Token.php
        server/migration/sqlite/1-AddCart.ts  Shop/Data/DataManager+Carts.swift""",
    "documentation": """
        README.md  LICENSE  LICENSE-MIT  CHANGELOG  docs/images/flow.png  docs/conf.py  tests/README.md
        api/NOTES.rst  examples/basic.py  .changeset/quick-dogs.md  .github/pull_request_template.md
        examples/blog/templates/index.html  examples/blog/site.css  examples/result.png""",
    "build_config": """
        package.json  yarn.lock  go.mod  Makefile  Dockerfile.dev  setup.py  build.gradle.kts  Shop/Shop.csproj
        .github/workflows/test.yml  vite.config.ts  jest.config.js  scripts/release.py  infra/main.tf  mix.exs
        requirements-dev.txt  .env.example  config/database.yml  docs/package.json  src/CMakeLists.txt
        config/environments/test.rb  config/test.exs  shop/settings/test.py  migrations/alembic.ini
        extensions/messages/composer.json  settings/main.py
        backend/config/application.rb  Cartfile  version.txt  valgrind.supp""",
    "styling": "src/components/Button.module.css  app/assets/site.scss  src/Card.styles.ts  res/values/colors.xml",
    "other": """
        locale/de/LC_MESSAGES/django.po  src/i18n/fr.json  config/locales/en.yml  public/logo.svg  notes.xyz
        static/fonts/inter.woff2  app/src/main/res/values-de/strings.xml  App/Assets.xcassets/Contents.json
        lib/l10n/app_localizations_de.dart  res/drawable-hdpi/cart.xml  templates/struct.rs.jinja
        config/locales/views/carts/en.yml  lang/bn/auth.php  priv/repo/extensions/math.so""",
}


@pytest.mark.parametrize("expected", EXAMPLES)
def test_paths_have_the_type_that_a_maintainer_expects(expected):
    paths = EXAMPLES[expected].split()
    assert {path: classify_path(path).type for path in paths} == dict.fromkeys(paths, expected)


@pytest.mark.parametrize(
    ("path", "impact", "rule"),
    [
        ("src/Button.tsx", "user_facing", "component"),
        ("site.css", "user_facing", "stylesheet"),
        ("src/tax.py", "internal", "source"),
        ("schema.sql", "infrastructure", "query-language"),
        ("uv.lock", "infrastructure", "lock-file"),
        ("notes.xyz", "mixed", "no-rule"),
    ],
)
def test_a_result_has_an_impact_and_names_its_rule(path, impact, rule):
    kind = classify_path(path)
    assert (kind.impact, kind.rule) == (impact, rule)


def test_the_last_matching_setting_wins_and_keeps_the_origin():
    config = Config(types={"engine/": "database", "engine/*.pb.go": "api_route"})
    assert classify_path("engine/core.go", config).type == "database"
    kind = classify_path("engine/core.pb.go", config)
    assert (kind.type, kind.impact, kind.rule, kind.origin) == (
        "api_route",
        "user_facing",
        "settings",
        "generated",
    )
    assert classify_path("engine/core.go").type == "service"


@pytest.mark.parametrize(("names", "results"), [(TYPE_RULES, FileType), (["origins"], Origin)])
def test_every_rule_has_a_known_result_and_a_name_of_its_own(names, results):
    rules = Rulebook.load(*names).rules
    assert {rule.result for rule in rules} <= set(get_args(results))
    assert len({rule.name for rule in rules}) == len(rules)


def test_the_first_rule_whose_conditions_all_hold_wins():
    rulebook = Rulebook(
        "$c py go\na one\n  dir x\n  ext $c\n  not-stem skip\nb two\n  near x y\nc three\n  near z"
    )
    found = {path: rulebook.first_match(path) for path in ("X/f.GO", "x/skip.py", "x/z/f.rs", "f.py")}
    assert [rule and rule.name for rule in found.values()] == ["one", "two", "three", None]


def test_a_nearer_folder_whose_rule_does_not_fit_hides_no_outer_one():
    rulebook = Rulebook("a outer\n  near x\nb inner\n  near y\n  ext py")
    assert [rulebook.first_match(path).name for path in ("x/y/f.py", "x/y/f.go")] == ["inner", "outer"]


@settings(derandomize=True, deadline=None)
@given(st.text(alphabet="/._-aZ9 é\n\\", max_size=20))
def test_any_path_gets_a_type(path):
    assert classify_path(path).type in get_args(FileType)
