"""What only looks like a key or a password."""

import base64

import pytest

from tests.analysis.secrets.values import HEX, RANDOM, UUID, values_in

HARMLESS_VALUES = [
    *["#login-password", "ri-lock-2-line", "AUTH-4012", "mandatory", "will-be-set-later", "$__env{GF_PW2}"],
    *["Minimum 12 characters", "unesite novu lozinku ovdje", "Required!", "my-app-secret-7d9f8b6c5d"],
    *[
        "changeme",
        "ChangeMe123!",
        "password",
        "password123",
        "my-secret-pw",
        "postgres",
        "your_password_here",
    ],
    *["<password>", "<YOUR API KEY>", "[REDACTED]", "********", "xxxxxxxxxxxx", "REPLACE_WITH_REAL_VALUE"],
    *["${DB_PASSWORD}", "$DB_PASSWORD", "{{ vault_password }}", "${{ secrets.PW }}", "$(cat /run/pw1)"],
    *["%DB_PASSWORD%", "{password}", "%(db_pw1)s", "<%= ENV['A1'] %>", "#{Db.Password1}", "__DB_PASSWORD__"],
    *["/run/secrets/db_password", "op://prod/db1/password", "arn:aws:ssm:eu-west-1:482910:parameter/db"],
    *["[parameters('adminPassword2')]", "secret/data/app2#password", "$ENV{DB_PASS2}", "$dbPassword2"],
    *["Enter your password", "Must have 8 characters", "Passwort", "Contraseña", "Mot de passe oublié ?"],
    *["auth.password.label", "new-password", "password_confirmation", "required|min:8", "db-credentials-v2"],
    *[
        "^(?=.*[A-Z]).{8,}$",
        "^4.2.1",
        "USER_PASSWORD_AUTH",
        "abcdefghijklmnop1234",
        "0" * 32,
        "ResetPasswordForm",
    ],
    *[
        f"$2b$12${RANDOM}",
        f"pbkdf2_sha256$600000${RANDOM}",
        f"ENC[AES256_GCM,data:{RANDOM}]",
        f"ENC({RANDOM})",
    ],
    *[f"{{cipher}}{HEX}", f"pk_live_{RANDOM}", f"sha512-{RANDOM}", f"{RANDOM[:12]}...", f"EXAMPLE{RANDOM}"],
]

HARMLESS_TEXTS = [
    ("a.py", "password = user_password1"),
    ("a.py", "password = make_password(raw1)"),
    ("a.py", 'password = os.environ["DB_PASS_2024"]'),
    ("a.py", 'password = get_secret("prod-db-2024")'),
    ("a.py", 'fields = ("password", "password2", "address1")'),
    ("a.py", f'password_hash = "{HEX}"'),
    ("a.py", f'hashed_password = "{RANDOM}"'),
    ("a.py", f'cache_key = "{RANDOM}"'),
    ("a.py", f'public_key = "{RANDOM}"'),
    ("a.py", f'api_key_id = "{RANDOM}"'),
    ("a.py", f'idempotency_key = "{UUID}"'),
    ("a.py", f'token = "{UUID}"'),
    ("a.py", f'next_page_token = "{RANDOM}"'),
    ("a.py", f'entry = {{"key": "{HEX}"}}'),
    ("a.py", f'author = "{RANDOM}"'),
    ("a.py", f'monkey = "{RANDOM}"'),
    ("a.py", 'token_alphabet = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"'),
    ("a.py", 'tokenizer = "meta-llama/Llama-3.1-8B-Instruct"'),
    ("a.py", 'url = "postgres://" + user + ":" + password + "@db"'),
    ("a.py", "# To keep it, pass `check_0d=True`."),
    ("a.py", 'password = password.encode("latin1")'),
    ("a.py", 'NEEDED = ["API_SECRET", "OAUTH2_TENANT"]'),
    ("A.java.ejs", "String password = Optional.ofNullable(settings.getPassword())"),
    ("locales/hu.json", '"password": "Jelszó"'),
    ("yarn.lock", f'  integrity sha512-{RANDOM}+Pw==\n"@scope/package@^1.2.3":'),
    ("a.js", "if('password'==a.type.toLowerCase())return!0;"),
    ("a.js", f"docsearch({{ appId: 'A', apiKey: '{HEX[:32]}', indexName: 'site' }})"),
    ("a.php", "'password' => Str::random(32),"),
    ("a.json", f'"auth/password.js": "{HEX}"'),
    (".gitconfig", f"signingkey = {HEX[:16].upper()}"),
    ("a.yaml", "secret: wildcard-acme-tls-2024"),
    ("a.yaml", "password:\n  type: string"),
    ("a.go", 'Config *PasswordConfig `json:"config,omitempty"`'),
    ("a.js", 'h("label",{},"Password:"),a?b9.createElement("input")'),
    ("a.json", '"last_login": "2031-11-21T19:47:05.318Z"'),
    ("a.php", "'password' => ['sometimes', 'string']"),
    ("lang/zh.json", '"OAuth2: Client Credentials": "OAuth2：客户端凭据"'),
    ("a.json", f'{{"algorithm": "sha256", "password": "{HEX}"}}'),
    ("a.yaml", f"encryptedData:\n  password: {RANDOM}{RANDOM[::-1]}"),
    ("a.js", f"login(password, {{ requestId: '{RANDOM}' }})"),
    ("routes.rb", 'get "/forgot_password" => "login#forgot_password"'),
    ("a.go", f'apiToken := "tk_caldav_test_{RANDOM}"'),
    ("a.sql", "  password VARCHAR(255) NOT NULL,"),
    ("a.yaml", "  checksum/secret: " + HEX),
    ("a.yaml", "existingSecret: payments-api-2024"),
    ("a.yaml", "password: ${DB_PASSWORD:?required}"),
    ("a.yaml", "password: " + base64.b64encode(b"changeme").decode()),
    ("compose.yml", "POSTGRES_USER: bookshelf\nPOSTGRES_PASSWORD: bookshelf"),
    (".env", "DATABASE_URL=postgres://user:password@localhost/app"),
    (".env", "PASSWORD=\nOTHER_SETTING=Value2024!x"),
    ("Dockerfile", f"ENV GPG_KEY {HEX[:40].upper()}"),
    ("locales/de.json", '"clientSecret": "Client-Geheimnis"'),
    ("pnpm-lock.yaml", "'@inquirer/password': 4.0.23(@types/node@20.19.40)"),
    ("tests/test_login.py", 'login("alice", password="S3cret-Passw0rd!")'),
    ("notes.txt", "The password is hashed with argon2id."),
    ("notes.txt", "Fix password reset-2fa flow"),
    ("notes.txt", f"password changed for account {RANDOM}"),
    ("a.py", 'PASSWORD_HASHER = "Argon2PasswordHasher"'),
    ("a.py", 'render_pass = "shadow_map_2048"'),
    ("a.py", 'signal.connect("clicked", "on_click_v2")'),
    ("a.py", f'registry_key = "{RANDOM}"'),
    ("a.js", f'const tokenMint = "{RANDOM}";'),
    ("a.cpp", "#define IS_ARGON2(id) (id == KeePass2::KDF_ARGON2D)"),
    ("Dockerfile", f"ENV GPG_KEYS={HEX[:40].upper()}"),
    ("a.csv", f"user,password,id\ndeploy,{HEX},{RANDOM}"),
    ("notes.txt", "| Field | Password |\n|---|---|\n| Length | 8 or more |"),
    ("build_id.txt", RANDOM),
    ("tests/test_aes.py", f'key = bytes.fromhex("{HEX}")\ncipher = AES.new(key)'),
    ("a.py", 'password = "Ch@ngeMe2031!"'),
    ("a.py", 'password = f"user{i}_pw{n}"'),
    ("a.py", f's3_key = "exports/2031/{HEX}.csv"'),
    ("a.py", 'license_key = "Apache-2.0"'),
    ("a.js", 'const PASSWORD_TOO_SHORT = "Min8Chars!";'),
    ("a.yaml", "passwordSecret: pg-superuser-01"),
    ("a.yaml", f"password: {RANDOM}{RANDOM[::-1]}  # encrypted with KMS"),
    ("db_password.txt", "changeme"),
]


@pytest.mark.parametrize("value", HARMLESS_VALUES)
def test_passes_over_values_that_are_no_secrets(value):
    for name in "password", "client_secret", "api_key":
        assert values_in(f'{name}: "{value}"', "a.yaml") == []


@pytest.mark.parametrize(("path", "text"), HARMLESS_TEXTS)
def test_passes_over_harmless_surroundings(path, text):
    assert values_in(text + "\n", path) == []
