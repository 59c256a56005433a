"""Generic keys and passwords, and what only looks like them."""

import base64
import json

import pytest

from bot.analysis.secrets.detect import detect
from tests import synthetic

PASSWORDS = [synthetic.password(), synthetic.random_text(18), "kR7#" + "vQ2!mZx9^Lp"]

# In each template, VALUE stands for the secret.
PASSWORD_PLACES = [
    ("a.py", 'DB_PASSWORD = "VALUE"'),
    ("a.py", "password: str = 'VALUE'"),
    ("a.py", 'connect(host="db", passwd="VALUE")'),
    ("a.py", 'settings["password"] = "VALUE"'),
    ("a.py", 'os.environ.get("DB_PASSWORD", "VALUE")'),
    ("a.py", 'password = os.getenv("DB_LOGIN", "VALUE")'),
    ("a.py", 'password = (\n    "VALUE"\n)'),
    ("a.py", 'password: SecretStr = SecretStr("VALUE")'),
    ("a.py", 'password: str = Field(default="VALUE")'),
    ("a.py", 'user, password = "deploy", "VALUE"'),
    ("a.py", 'requests.get(url, auth=("deploy", "VALUE"))'),
    ("a.py", 'server.login("ops@corp.io", "VALUE")'),
    ("a.py", 'if password == "VALUE":'),
    ("a.py", "# password: VALUE"),
    ("a.py", 'dsn = "host=db user=app password=VALUE dbname=app"'),
    ("a.py", "parser.add_argument('--password', default='VALUE')"),
    ("a.js", "const pass = process.env.DB_PASS || 'VALUE';"),
    ("a.js", "const dbPassword = process.env.LOGIN ?? `VALUE`;"),
    ("a.js", "x={user:'a',pwd:'VALUE'},y=1"),
    ("a.ts", "private readonly smtpPassword: string = 'VALUE';"),
    ("a.go", 'password := "VALUE"'),
    ("a.go", 'var dbPass string = "VALUE"'),
    ("a.go", 'sql.Open("mysql", "app:VALUE@tcp(db.corp.io:3306)/app")'),
    ("a.go", 'req.SetBasicAuth("deploy", "VALUE")'),
    ("a.go", 'jwtSecret = []byte("VALUE")'),
    ("a.rs", 'const PASSWORD: &\'static str = "VALUE";'),
    ("a.rs", 'env::var("DB_PASSWORD").unwrap_or("VALUE".into())'),
    ("a.rs", 'env::var("DB_PASSWORD").unwrap_or_else(|_| "VALUE".into())'),
    ("A.java", 'source.setPassword("VALUE");'),
    ("A.java", 'props.put("mail.smtp.password", "VALUE");'),
    ("A.java", 'env.put(Context.SECURITY_CREDENTIALS, "VALUE");'),
    ("A.java", 'DriverManager.getConnection(url, "app", "VALUE");'),
    ("A.java", 'store.load(input, "VALUE".toCharArray());'),
    ("A.java", '@Value("${db.password:VALUE}")'),
    ("A.cs", 'public string Password { get; set; } = "VALUE";'),
    ("A.cs", 'var c = "Server=db;User Id=sa;Password=VALUE;Encrypt=true";'),
    ("a.c", '#define WIFI_PASSWORD "VALUE"'),
    ("a.c", 'const char password[] = "VALUE";'),
    ("a.ino", 'WiFi.begin("office", "VALUE");'),
    ("a.m", 'NSString *password = @"VALUE";'),
    ("a.php", "define('DB_PASSWORD', 'VALUE');"),
    ("a.php", "'password' => env('DB_PASSWORD', 'VALUE'),"),
    ("a.php", "new PDO($dsn, 'app', 'VALUE');"),
    ("a.rb", ":password => 'VALUE'"),
    ("a.rb", "ENV.fetch('DB_PASSWORD') { 'VALUE' }"),
    ("a.r", 'pwd <- "VALUE"'),
    ("a.clj", '{:user "app" :password "VALUE"}'),
    ("a.vb", 'Dim password As String = "VALUE"'),
    ("a.ps1", '$p = ConvertTo-SecureString "VALUE" -AsPlainText -Force'),
    ("build.gradle", "storePassword 'VALUE'"),
    ("a.sql", "CREATE USER app WITH ENCRYPTED PASSWORD 'VALUE';"),
    ("a.sql", "CREATE USER 'app'@'%' IDENTIFIED BY 'VALUE';"),
    ("a.sh", "export PGPASSWORD=VALUE"),
    ("a.sh", "PGPASSWORD='VALUE' psql -h db"),
    ("a.sh", ': "${DB_PASSWORD:=VALUE}"'),
    ("a.sh", "mysql -u root -pVALUE app"),
    ("a.sh", "sshpass -p 'VALUE' ssh host"),
    ("a.sh", "curl -s \\\n  -u deploy:VALUE https://corp.io"),
    ("a.sh", "docker login -u deploy -p VALUE registry.corp.io"),
    ("a.sh", "tool --user deploy --password VALUE --verbose"),
    ("a.sh", "keytool -list -storepass VALUE -keystore a.jks"),
    ("a.sh", "redis-cli -h cache -a VALUE ping"),
    ("a.sh", "aws configure set secret_key VALUE"),
    ("a.cpp", 'std::string password{"VALUE"};'),
    ("a.js", "btoa('deploy:VALUE')"),
    ("a.ps1", "Connect-Thing -Password VALUE"),
    ("a.sql", "INSERT INTO users (name, password) values ('admin', 'VALUE');"),
    ("a.csv", "user,password\ndeploy,VALUE"),
    ("a.yaml", "password:\n  VALUE"),
    ("a.bat", 'set "DB_PASSWORD=VALUE"'),
    ("Makefile", "DB_PASSWORD ?= VALUE"),
    ("Dockerfile", "ENV DB_PASSWORD VALUE"),
    ("Dockerfile", "ENV USER=app DB_PASSWORD=VALUE PORT=1"),
    ("Dockerfile", "RUN echo 'root:VALUE' | chpasswd"),
    ("compose.yml", "environment:\n  - MYSQL_ROOT_PASSWORD=VALUE"),
    ("compose.yml", "  DB_PASSWORD: ${DB_PASSWORD:-VALUE}"),
    ("compose.yml", 'command: ["redis-server", "--requirepass", "VALUE"]'),
    ("a.yaml", "password: VALUE  # rotate soon"),
    ("a.yaml", "password: >-\n  VALUE"),
    ("a.yaml", "password: &shared VALUE"),
    ("a.yaml", "db: {user: app, password: VALUE, port: 1}"),
    ("a.yaml", "- name: DB_PASSWORD\n  value: VALUE"),
    ("a.yaml", "DBPassword:\n  Type: String\n  NoEcho: true\n  Default: VALUE"),
    ("a.json", '{"name": "DB_PASSWORD", "value": "VALUE"}'),
    ("a.json", '{"adminPassword": {\n  "value": "VALUE"\n}}'),
    ("main.tf", 'variable "db_password" {\n  type    = string\n  default = "VALUE"\n}'),
    ("main.tf", 'master_password = "VALUE"'),
    ("settings.xml", "<password>VALUE</password>"),
    ("web.config", '<add key="SmtpPassword" value="VALUE" />'),
    ("a.xml", '<property name="connection.password">VALUE</property>'),
    ("a.xml", "<name>db.password</name>\n<value>VALUE</value>"),
    ("a.xml", '<user username="admin" password="VALUE" roles="manager"/>'),
    ("Info.plist", "<key>Password</key>\n\t<string>VALUE</string>"),
    ("a.properties", "spring.datasource.password=VALUE"),
    ("a.ini", "[db]\npassword = VALUE"),
    (".netrc", "machine corp.io login deploy password VALUE"),
    (".pgpass", "db.corp.io:5432:app:app:VALUE"),
    ("redis.conf", "requirepass VALUE"),
    ("haproxy.cfg", "  user admin insecure-password VALUE"),
    ("a.ipynb", json.dumps({"source": ['password = "VALUE"\n']})),
    ("a.ipynb", json.dumps({"source": ["%env DB_PASSWORD=VALUE\n"]})),
    (".env", "DATABASE_URL=postgres://app:VALUE@db.corp.io/app"),
    (".env", "REDIS_URL=rediss://:VALUE@cache.corp.io:6380"),
    (".env", "URL=jdbc:mysql://db/app?user=app&password=VALUE&ssl=true"),
    ("notes.txt", "The admin password is VALUE."),
    ("notes.txt", "| password | VALUE |"),
    ("a.csv", "host,user,password,port\ndb1,deploy,VALUE,22"),
    ("a.csv", '"user","password"\n"Doe, Jo",""\n"deploy","VALUE"'),
    ("notes.txt", "| Host | Password | User |\n|---|---|---|\n| db1 | `VALUE` | deploy |"),
    ("a.sql", "INSERT INTO u (name, password, at)\nvalues ('a', NULL, now()),\n  ('b, c', 'VALUE', now());"),
    ("secrets/db_password.txt", "VALUE"),
    ("A.java", 'String getPassword() {\n    return "VALUE";\n}'),
    ("A.java", 'if ("VALUE".equals(password)) {'),
    ("A.java", 'user.password("{noop}VALUE")'),
    ("a.js", 'await bcrypt.hash("VALUE", 10)'),
    ("a.py", 'ssh.connect(host, 22, "deploy", "VALUE")'),
    ("a.py", 'oracledb.connect("hr/VALUE@db.corp.io/orcl")'),
    ("a.ps1", '$p = "VALUE" | ConvertTo-SecureString -AsPlainText -Force'),
    ("a.bat", r"net use Z: \\files\share /user:corp\ops VALUE"),
    ("a.exp", 'expect "password:"\nsend "VALUE\\r"'),
    ("compose.yml", "NEO4J_AUTH: neo4j/VALUE"),
    ("a.yaml", "wachtwoord: VALUE"),
    ("Jenkinsfile", "environment { NEXUS_PSW = 'VALUE' }"),
    ("a.yaml", "args:\n  - --password\n  - VALUE"),
    ("a.sh", "echo -n 'VALUE' > /run/db_password"),
    ("a.py", 'config.set("db", "password", "VALUE")'),
]

KEY_PLACES = [
    ("a.py", 'API_KEY = "VALUE"'),
    ("a.py", 'ACME_KEY = "VALUE"'),
    ("a.py", 'API_KEY_BILLING = "VALUE"'),
    ("a.py", 'headers = {"X-Api-Key": "VALUE"}'),
    ("a.py", 'headers = {"Authorization": "Bearer VALUE"}'),
    ("a.py", 'headers = {"Authorization": "VALUE"}'),
    ("a.py", 'client = acme.Client("VALUE")'),
    ("a.py", 'url = "https://api.corp.io/v1?q=1&apikey=VALUE&page=2"'),
    ("a.py", 'url = "https://api.corp.io/v1?key=VALUE"'),
    ("a.py", 'API_KEYS = ["VALUE"]'),
    ("a.js", "jwt.sign({ id }, 'VALUE')"),
    ("a.js", "app.use(session({ secret: 'VALUE' }))"),
    ("a.go", 'req.Header.Set("Authorization", "token VALUE")'),
    ("a.go", 'client := acme.NewClient(ctx, "VALUE")'),
    ("A.cs", 'new SymmetricSecurityKey(Encoding.UTF8.GetBytes("VALUE"))'),
    ("build.gradle", 'buildConfigField "String", "API_SECRET", "\\"VALUE\\""'),
    ("a.xml", '<meta-data android:name="com.acme.API_KEY" android:value="VALUE"/>'),
    ("a.json", '{"Jwt": {"Key": "VALUE"}}'),
    ("a.sh", 'curl -H "Cookie: theme=dark; sessionid=VALUE" https://corp.io'),
    ("nginx.conf", "  proxy_set_header X-Api-Key VALUE;"),
    ("a.swift", 'request.setValue("VALUE", forHTTPHeaderField: "X-Api-Key")'),
    ("a.sh", 'curl -H "PRIVATE-TOKEN: VALUE" https://corp.io'),
    ("a.sh", "git clone https://VALUE@git.corp.io/app.git"),
    ("a.sh", "curl -u VALUE: https://api.corp.io"),
    (".npmrc", "//registry.corp.io/:_authToken=VALUE"),
    ("a.yaml", "token: VALUE"),
    ("a.yaml", "secret_key_base: VALUE"),
    ("a.toml", "client_secret = 'VALUE'"),
    ("strings.xml", '<string name="acme_api_key" translatable="false">VALUE</string>'),
    ("notes.txt", "API key: VALUE"),
    ("Dockerfile", "ARG REGISTRY_TOKEN=VALUE"),
    (".env", "API_KEY_PRODUCTION_EU_WEST=VALUE"),
    ("config/master.key", "VALUE"),
    ("a.json", '{"auth": {"key": "VALUE"}}'),
    ("a.py", 'key = "VALUE"\ncipher = AES.new(key)'),
    ("a.php", "hash_hmac('sha256', $body, 'VALUE');"),
    ("a.go", 'token.SignedString([]byte("VALUE"))'),
    ("a.sh", 'curl -H "Authorization: Acme-Token VALUE" https://corp.io'),
    ("a.sh", "vault login VALUE"),
]

HEX = synthetic.random_text(64, synthetic.HEX)
UUID = "-".join([HEX[:8], HEX[8:12], HEX[12:16], HEX[16:20], HEX[20:32]])
RANDOM = synthetic.api_key()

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
    ("a.py", 'password = "Ch@ngeMe2031!"'),
    ("a.py", 'password = f"user{i}_pw{n}"'),
    ("a.py", f's3_key = "exports/2031/{HEX}.csv"'),
    ("a.py", 'license_key = "Apache-2.0"'),
    ("a.js", 'const PASSWORD_TOO_SHORT = "Min8Chars!";'),
    ("a.yaml", "passwordSecret: pg-superuser-01"),
    ("a.yaml", f"password: {RANDOM}{RANDOM[::-1]}  # encrypted with KMS"),
    ("db_password.txt", "changeme"),
]


def values_in(text, path):
    return [hit.value.decode() for hit in detect(text.encode(), path)]


@pytest.mark.parametrize(("path", "template"), PASSWORD_PLACES)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_finds_exactly_the_password(path, template, line_end):
    for value in PASSWORDS:
        assert values_in(f"{template}\n".replace("VALUE", value).replace("\n", line_end), path) == [value]


@pytest.mark.parametrize(("path", "template"), KEY_PLACES)
def test_finds_exactly_the_key(path, template):
    for value in RANDOM, HEX[:32], f"acme_{RANDOM}":
        assert values_in(template.replace("VALUE", value), path) == [value]


@pytest.mark.parametrize(
    "parts",
    [
        ("Summer", "2031!"),
        ("tiger", "lily88"),
        ("Tr0ub4", "dor&3"),
        ("Pr0d_", "P@ss!9"),
        ("walrus-lantern", "-copper-meadow"),
        ("walrus lantern", " copper meadow"),
        ("WalrusLantern", "CopperMeadow"),
        ("Zugspitze", "ñ2031"),
        ("qvzk", "wjxr", "mpfh", "tdbg"),
        ("qvzk ", "wjxr ", "mpfh ", "tdbg"),
        ("Walrus", "Lantern!"),
        ("walrus.lantern", ".server47"),
        ("My walrus eats", " 85 lanterns!"),
        ("$Server", "2031"),
    ],
)
def test_finds_what_people_choose(parts):
    value = "".join(parts)
    assert values_in(f'smtp_password = "{value}"', "a.py") == [value]


@pytest.mark.parametrize("value", HARMLESS_VALUES)
def test_passes_over_values_that_are_no_secrets(value):
    for name in "password", "client_secret", "api_key":
        assert values_in(f'{name}: "{value}"', "a.yaml") == []


@pytest.mark.parametrize(("path", "text"), HARMLESS_TEXTS)
def test_passes_over_harmless_surroundings(path, text):
    assert values_in(text + "\n", path) == []


def encoded(text):
    return base64.b64encode(text.encode()).decode()


@pytest.mark.parametrize(
    "wrap",
    [
        lambda value: f"data:\n  password: {encoded(value)}\n",
        lambda value: f"data:\n  url: {encoded(f'postgres://app:{value}@db.corp.io/app')}\n",
        lambda value: f"Authorization: Basic {encoded(f'deploy:{value}')}\n",
        lambda value: "config: " + encoded(json.dumps({"auths": {"r": {"auth": encoded(f"ci:{value}")}}})),
    ],
)
def test_decodes_base64(wrap):
    assert values_in(wrap(PASSWORDS[0]), "secret.yaml") == [PASSWORDS[0]]


@pytest.mark.parametrize(
    ("path", "template"),
    [
        ("a.py", 'USERS = {"admin": "VALUE"}'),
        ("a.py", 'change_password(account, "VALUE")'),
        ("a.go", 'dial(host, "svc_backup", "VALUE", timeout)'),
        ("a.lisp", '(defparameter *db-password* "VALUE")'),
        ("router.cfg", "username ops privilege 15 password 0 VALUE"),
        ("a.sh", "anytool -u ops -h db -p VALUE"),
        ("notes.txt", "Password for the staging box: VALUE"),
    ],
)
def test_a_strong_password_is_found_in_an_unknown_syntax(path, template):
    assert values_in(template.replace("VALUE", PASSWORDS[0]), path) == [PASSWORDS[0]]


@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("SESSION_SECRET=VALUE", "-".join(["walrus", "lantern", "copper", "meadow"])),
        ("pass: VALUE", "qvzk" + "wjxrmpfh"),
        ("password: 'VALUE'", "kR7vQ" + "''mZx9Lp"),
        ("ACME_TOKEN=VALUE", UUID),
        ("ACME_KEY=VALUE", HEX[:40].upper()),
        ("API_KEY=VALUE", f"ak_test_{RANDOM}"),
        ("token: VALUE", RANDOM[:16]),
        ("url: mysql://app:VALUE@db.corp.io/app", f"{RANDOM[:8]}/{RANDOM[8:20]}"),
    ],
)
def test_finds_values_of_unusual_shape(template, value):
    assert values_in(template.replace("VALUE", value), "a.yaml") == [value]


def test_a_public_service_does_not_excuse_its_neighbour():
    assert values_in(f"ALGOLIA_APP_ID=A\nACME_API_KEY={RANDOM}\n", ".env") == [RANDOM]


def test_a_password_in_a_url_is_the_same_value_when_escaped():
    assert values_in(f"amqp://app:{PASSWORDS[0].replace('!', '%21')}@mq.corp.io", ".env") == [PASSWORDS[0]]


def test_every_password_of_a_crowded_file_is_found():
    values = [f"{synthetic.password()}-{number}" for number in range(1000, 2500)]
    assert values_in("".join(f"pwd='{value}'\n" for value in values), "a.py") == values


def test_random_keys_are_hardly_ever_taken_for_words():
    keys = [synthetic.random_text(length, seed=seed) for length in (20, 32, 40) for seed in range(300)]
    assert sum(not values_in(f'api_key = "{key}"', "a.py") for key in keys) < len(keys) / 200
