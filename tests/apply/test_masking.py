"""What is masked, and what is left readable."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paul_lint.run.secrets import MASK, Masker

BODY = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7"
PEM = "-----BEGIN {0}-----\n{1}\nabQ==\n-----END {0}-----\n".format("PRIVATE KEY", BODY)


def knowing(path, text):
    mask = Masker()
    mask.learn(path, text.encode())
    return mask


@pytest.mark.parametrize(
    ("path", "text", "secret"),
    [
        (".env", "SMTP_PWD=swordfish", "swordfish"),
        (".env", "PIN=48213", "48213"),
        (".env", "\ufeffWORD=opensesame\r\nB=1\r\n", "opensesame"),
        (".env", "export DB=tiger # the old one", "tiger"),
        (".env", "# OLD=opensesame", "opensesame"),
        (".env", "A_KEY=abc#def ghi", "abc#def ghi"),
        (".env", 'DB_PASSWORD=pa$$<w&o>rd"q', 'pa$$<w&o>rd"q'),
        (".env", 'A="first-line-1\nsecond-line-2"', "second-line-2"),
        (".env", "CONN='Server=x;Password=tiger9;'", "tiger9"),
        (".env", "DB=postgres://bob:tiger9@localhost/db", "tiger9"),
        (".env", "HOOK=http://localhost/?k=Zx81", "http://localhost/?k=Zx81"),
        ("web/.env.local", "ACCOUNT=4821399127", "4821399127"),
        ("secrets.yml", "db:\n  pw: hunter2hunter\nmail: opensesame", "opensesame"),
        ("secrets.json", '{"a": {"port": 1, "b": ["first", "opensesame"]}}', "opensesame"),
        ("local.json", '{"db": {"port": 5, "dbPass": "tiger9lily"}}', "tiger9lily"),
        ("config.local.yml", "db: {user: bob, pw: swordfish}", "swordfish"),
        ("local_settings.py", "SECRET_KEY = 'k(8&x z'", "k(8&x z"),
        ("wp-config.php", "<?php define('DB_PASSWORD', 'abc123xyz789');", "abc123xyz789"),
        ("token.txt", "swordfish\n", "swordfish"),
        ("passwords.txt", "correct horse\nbattery staple\n", "battery staple"),
        ("private.txt", "opensesame\nand more\n", "opensesame"),
        (".netrc", "machine a login b password swordfish", "swordfish"),
        (".pgpass", "localhost:5432:db:bob:swordfish", "swordfish"),
        ("key.pem", PEM, "abQ=="),
        ("debug.log", "12:00 sent api_key=Zx81kq0p to the host", "Zx81kq0p"),
    ],
)
def test_a_value_is_masked_in_its_file_and_on_its_own(path, text, secret):
    mask = knowing(path, text)
    assert secret not in mask(text)
    assert mask(f"got '{secret}'.") == f"got '{MASK}'."


@pytest.mark.parametrize(
    ("path", "key", "value"),
    [
        (".env", "DB_PASSWORD", "postgres"),
        (".env", "PW", "ab"),
        ("config.local.yml", "user", "bob"),
    ],
)
def test_a_short_or_common_value_is_masked_only_after_its_key(path, key, value):
    mask = knowing(path, f"{key}={value}")
    text = f'-{key}={{0}}\n"{key}": "{{0}}"\nimport {value}'
    assert mask(text.format(value)) == text.format(MASK)


@pytest.mark.parametrize(
    "secret", ["sk_live_" + "abcdefghijklmnop", "ghp_" + "a1" * 18, "AKIA" + "A1" * 8]
)
def test_a_token_is_known_by_its_shape(secret):
    assert Masker()(f"sent {secret}.") == f"sent {MASK}."


@pytest.mark.parametrize("line_start", ["\n", "\n+", "\n-", "\\n"])
def test_a_private_key_is_masked_whole(line_start):
    masked = Masker()(PEM.replace("\n", line_start) + "next")
    assert BODY[:8] not in masked and "abQ" not in masked and masked.endswith("next")


@pytest.mark.parametrize(
    "text",
    [
        'diff --git a/src/config.py b/src/config.py\nURL="http://localhost:3000"',
        "DEBUG=true NODE_ENV=production LOG=debug PORT=3000 MAX_TOKEN=100000 size = 10485760",
        'API_KEY=os.environ["K"]\nAPI_KEY=process.env.KEY;\nf(API_KEY=api_key) API_KEY=changeme',
        "import postgres; tigers = 148213; from notes.model import x  # notes/a.py",
        'f"postgres://{user}:{password}@localhost" PWD=/work/here EMPTY=',
        "PASS: test_login\nerror: no module\nunexpected token: identifier\nat 3f2a9c81d07be6541a",
    ],
)
def test_code_and_output_stay_readable(text):
    mask = knowing(
        ".env",
        "APP_URL=http://localhost:3000\nDB_PASSWORD=postgres\nCONF=src/config.py\nDEBUG=true\n"
        "NODE_ENV=production\nLOG=debug\nPORT=3000\nMAX_TOKEN=100000\nMAX_BYTES=10485760\n"
        "PW=tiger\nPIN=48213\nAPP=notes\nEMPTY=\n# Note: import\n",
    )
    mask.learn("test.log", text.encode())
    assert mask(text) == text


def test_the_working_folder_is_no_password(monkeypatch):
    monkeypatch.setenv("PWD", "/work/here")
    monkeypatch.setenv("DB_PWD", "swordfish")
    assert Masker()("/work/here mysql -pswordfish") == f"/work/here mysql -p{MASK}"


def test_overlapping_values_leave_no_part():
    assert knowing(".env", "A_KEY=abcd1234\nB_KEY=1234wxyz")("abcd1234wxyz!") == f"{MASK}!"


@given(st.lists(st.from_regex(r"Z[A-Za-z0-9!@%^*_+/=.-]{7,30}", fullmatch=True), min_size=1))
def test_no_value_of_an_env_file_is_left_and_masking_twice_changes_nothing(values):
    text = "".join(f"V{at}={value}\n" for at, value in enumerate(values))
    mask = knowing(".env", text)
    masked = mask(text + " ".join(values))
    assert not any(value in masked for value in values)
    assert mask(masked) == masked


def test_an_ignored_folder_gives_its_secret_files_and_not_its_code(tmp_path):
    (tmp_path / "creds.json").write_text('{"id": "opensesame"}')
    (tmp_path / "auth.js").write_text('const title = "Sign in again"')
    (tmp_path / "names.json").write_text('{"id": "Alexandria"}')
    mask = Masker()
    mask.learn_folder(tmp_path)
    assert mask("opensesame, Sign in again, Alexandria") == f"{MASK}, Sign in again, Alexandria"
