"""Generic keys and passwords."""

import base64
import json

import pytest

from tests import synthetic
from tests.analysis.secrets.values import HEX, RANDOM, UUID, values_in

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
