package redact

import (
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Fake secrets are assembled from pieces so that no scanner reports them.
const (
	random  = "a1B2c3D4" + "e5F6g7H8" + "i9J0k1L2" + "m3N4o5P6" + "q7R8"
	sha     = "3f786850e387550fdab836ed7e6dc881de23001b"
	token   = "Zq8avT2m" + "Lw9xKp4R" + "u7NcY3eH"
	hex64   = "9c1185a5c5e9fc54612808977ee8f548" + "b2258d31d7a0f3c64e1b97aa50c2e8d4"
	seed    = "orbit lunar cabin velvet giant noble " + "maple quick razor tunnel wisdom zebra"
	uuid    = "f31e60d1-5c2b-4e7a-9d10-0a1b2c3d4e5f"
	begin   = "-----BEGIN RSA " + "PRIVATE KEY-----"
	finish  = "-----END RSA " + "PRIVATE KEY-----"
	keyLine = "MIIE" + random + random
)

// Each secret stands between « and ».
var secretCases = []string{
	"use «sk-" + "ant-api03-" + random + "_-x» now",
	"«sk-" + "proj-" + random + "», «sk-" + random + "»",
	`one\n«gh` + "p_" + random + `»\ntwo`,
	"«github" + "_pat_" + random + "»",
	"id «AK" + "IA" + "ABCDEFGH12345678».",
	"?k=«AI" + "za" + random + "»&x=1",
	"«xo" + "xb-123-456-" + random + "»",
	"«sk_" + "live_" + random + "» «np" + "m_" + random + "»",
	"https://hooks.slack" + ".com/«services/T01/B02/" + random + "»",
	"jwt «ey" + "JhbGciOiJub25lIn0.ey" + "JzdWIiOiIxIn0." + random + "».",
	"a\n«" + begin + "\n" + keyLine + "\nabc=\n" + finish + "»\nb",
	`{"k":"«` + begin + `\n` + keyLine + `\n` + finish + `»\n"}`,
	"«" + begin + "\n" + keyLine + "\n" + keyLine + "»\n\nWhy does it fail?",
	"1→«" + begin + "\n  2→Proc-Type: 4,ENCRYPTED\n  3→\n  4→" + keyLine + "\n  5→" + finish + "»",
	"«" + begin + "\nMIIEow»",
	"Authorization: Bearer «abcdefgh»", "send bearer «" + random + "».",
	`{"Authorization": "token «` + sha + `»"}`, "Authorization: «" + random + "»",
	"Basic «dXNlcjpw" + "YXNz»",
	"postgres://app:«p@ss!1»@db:5432/x", "redis://:«swordfish»@cache", "https://«" + sha + "»@example.com/r.git",
	"DB_PASSWORD=«swordfish» make", "export API_KEY='«abc»'", `SECRET="«two words»"`, "PGPASSWORD=«x» psql",
	"DB_PASS=«1234»", "HEROKU_API_KEY=«" + uuid + "»", "SECRET_KEY_BASE=«" + sha + "»", "MAPS_KEY=«" + random + "»",
	"aws_secret_access_key = «" + random + "/+x»", "PASSWORD=«$ecr3t!»", "PASSWORD=«a&b;c#d»",
	"password: «hunter2»", "password: «swordfish»\nuser: x", "password: «supersecret»", "x-api-key: «abc123def»",
	`{"password":"«a\"b»","n":1}`, `{\"client_secret\": \"«abc def»\"}`, `env["TOKEN"] = "«abc123»"`,
	`apiKey := "«abcdefgh»"`, `'password' => '«pw»',`, `password: str = "«pw»"`, `password="«cut-off»`,
	"https://x/?access_token=«abc123def»&page=2", "Server=db;Pwd=«swordfish»;Database=x",
	"//r/:_authToken=«" + uuid + "»", "Cookie: «sid=" + random + "»",
	"TOKEN=«" + strings.Repeat(random, 500) + "» x", `token: "«` + strings.Repeat(random, 500) + `»"`,
	"login --password «swordfish» -v", "login --token=«abc»", "run --api-key '«abc»'",
	"curl -s -u me:«pw» https://x", "curl \\\n  --user 'me:«p w»'", "mysql -uroot -p«swordfish» db",
	"curl -u admin:«swordfish2» https://x", "curl --user admin:«pw» https://x",
	"STRIPE_KEY=«SEKRETnn123456» x", `MAILGUN_KEY: "«key-abc123def»"`,
	"aws configure set aws_secret_access_key «SEKREToo/K7MDENG/" + "bPxRfiCYEXAMPLEKEYaaaaaaa» --profile x",
	"npm config set _authToken «" + random + "»",
	"user: x\npassword: «SEKRETqq»\nport: 1", "password: «xKqzPw»",
	"«12345678gh" + "p_" + random + "»", "«xsk_" + "live_" + random + "»",

	// Markdown and sentences
	"**Password:** «swordfish»", "**Password**: `«swordfish»`", "- **API key:** «abc123def456» (staging)", "`DB_PASSWORD`: «hunter2»",
	"| API_KEY | «" + random + "» |", "| **Password** | `«hunter22»` | admin |", "the password is «Tr0ub4dor&3».", "my API key is «" + random + "»",
	"| User | Password |\n|---|---|\n| ann | «hunter22» |\n| bob | `«S3cret!pw»` |\n| eve | none |",
	// Kubernetes, Dockerfile, YAML and XML
	"- name: DB_PASSWORD\n  value: «swordfish»", "+  - name: API_TOKEN\r\n+    value: \"«abc123»\"", `{"name": "DB_PASSWORD", "value": "«pw»"}`,
	"kind: Secret\nmetadata:\n  name: db\ndata:\n  url: «cG9zdGdyZXM=»\n  user: \"«YWRtaW4=»\"\ntype: Opaque\n---\ndata:\n  a: b",
	"data:\n  dsn: «cG9zdGdyZXM=»\nkind: Secret", "ParameterKey=DBPassword,ParameterValue=«swordfish»", "put-parameter --name /db/password --value «swordfish»",
	"ENV DB_PASSWORD «swordfish»", "ARG NPM_TOKEN=«abc123»", `#define WIFI_PASSWORD "«two words»"`, "variable \"db_password\" {\n  default = \"«pw»\"",
	"db:\n  password: |\n    «swordfish\n    more»\n  port: 1", "api_key: >-\n  «abc123»", "password:\n  «hunter22»\nuser: x",
	"<password>«swordfish»</password>", "<ns:ApiKey>\n  «" + random + "»\n</ns:ApiKey>", "<secret><![CDATA[«a&b»]]></secret>",
	`<add key="ClearTextPassword" value="«pw»" />`, `<entry key="db.password">«hunter22»</entry>`, "<key>API_KEY</key>\n<string>«abc123»</string>",
	"<name>db.password</name>\n<value>«swordfish»</value>", "machine x login me password «hunter22»", "requirepass «hunter22»",
	// Defaults in code
	`os.getenv("API_KEY", "«abc123»")`, `env('DB_PASSWORD', default='«swordfish»')`, `process.env.JWT_SECRET || "«swordfish»"`,
	`os.environ.get("TOKEN") or "«abc123»"`, `env["API_KEY"] ?? '«abc»'`, `env::var("SECRET").unwrap_or("«swordfish»".into())`,
	"${DB_PASSWORD:-«swordfish»}", "password: ${db.password:«swordfish»}", `ENV.fetch("API_KEY") { "«abc123»" }`,
	`props.put("db.password", "«hunter22»")`, `ds.setPassword("«pw»")`, "DB_PASSWORD=«ab(cd»", "password: «ab[Hunter22»", "DB_PW=«swordfish»",
	// SQL
	"CREATE USER a WITH PASSWORD '«pw»';", "alter role a with encrypted password '«two words»'", "CREATE USER a IDENTIFIED BY '«pw»';",
	"ALTER USER a IDENTIFIED WITH mysql_native_password BY '«pw»'", "CREATE USER a IDENTIFIED BY «Hunter22»;", "SET PASSWORD = PASSWORD('«pw»')",
	// Commands
	"mysql -p«swordfish» -u root", "mysqldump -h db -p'«p w»' shop", "docker login -u me -p «swordfish» reg", "sshpass -p '«pw»' ssh -p 22 h",
	"redis-cli -h x -a «swordfish» ping", "sqlcmd -U sa -P «swordfish»", "unzip -P «swordfish» a.zip", "htpasswd -bc f me «swordfish»",
	"echo «swordfish» | docker login --password-stdin", "echo '«pw»' | sudo -S ls", "openssl rsa -passin pass:«swordfish»",
	"keytool -storepass «changeit» -list", "smbclient //h/s -U me%«pw»", `ConvertTo-SecureString "«pw»" -AsPlainText`, "gh secret set X --body «abc»",
	// Connection strings and webhooks
	"postgres://app:«ab/cd»@db/x", "amqp://app:«a#b?c»@mq", "mysql://app:«/ab»@db", "app:«p@ss»@tcp(db:3306)/x", "jdbc:oracle:thin:scott/«tiger»@db:1521",
	"AccountName=a;AccountKey=«" + random + "==»;EndpointSuffix=x", "https://a.blob.example/c?sv=1&sig=«" + random + "»%3D",
	"https://discord" + ".com/«api/webhooks/123456789012345678/" + random + "»", "https://api.telegram.org/bot123456789:«A" + random + "»/getMe",
	"SG" + ".«" + random[:22] + "».«" + random + "».", "«" + sha[:32] + "-us" + "12»", "«key-" + sha[:32] + "»",
	"«sg" + "p_" + sha + "»", "«ZXlK" + "aGJHY2lPaU" + random + "»", "?access_token=«1234567890123456|" + random + "»",
	// Random tokens, wherever they stand
	"«" + token + "»", "it is «" + token + "».", "client.New(region, \"«" + token + "»\")", "https://rpc.example/v2/«" + token + "»?x=1", "ann,«" + token + "/+Qm7»,eu",
	"| prod | «" + hex64 + "» |", "https://api.example/w?q=Oslo&appid=«" + hex64[:32] + "»", "«0x" + hex64 + "»", "«acme_live_" + token + "»",
	`a\n«` + token + `»\nb`, "GET /reset/«" + token + "» 200", "«Xk9#mP2$vL8@qR4!zT»", "the hash key is «" + token + "»",
	// Passwords that people choose, by a word nearby
	"smtp.login('me@example.com', '«Summer2031!»')", "get(url, auth=('admin', '«hunter22»'))", "page.fill('#password', '«Winter99x»')",
	"Initial root password:\n«Tr0ub4dor»", "Passwort: «geheim123»", "Mein Kennwort ist «Sommer2031»", "密码：«abc12345»", "Пароль: «qwertyuiop»", "contraseña=«verano2031»",
	"パスワードは«Haru2031»です", "db.example:5432:shop:app:«swordfish»",
	"createHmac('sha256', '«" + token + "»')", "hash_hmac('sha256', $body, '«" + hex64 + "»')", "new Hashids('«" + token + "»')", "sha256('«" + token + "»')",
	"HashiCorp: «" + token + "»", "Marshall sent «" + hex64 + "»", "hash it with «" + token + "»", "«prod_" + token + "»", "«sub_" + random + "»",
	"the password for the staging db is «Sunflower-42»", "Password for admin: «Winter99x»", "my heroku api key is «" + uuid + "».", "the access token for CI was «" + uuid + "»",
	"app password: «abcd efgh ijkl mnop» for mail", "SMTP_PASSWORD=«abcd efgh ijkl mnop»", "my passphrase is «purple monkey dishwasher»",
	".env: line 3: «swordfish»: command not found", "./.env.local:3: command not found: «swordfish»", "sh: secrets/db: line 1: «a b»\nok",
	"MNEMONIC «" + seed + "» is it", "1. «" + strings.Replace(seed, " ", "\n2. ", 3) + "»",
}

var harmless = []string{
	"", "commit " + sha, uuid, "key: " + sha, `"sessionKey": "` + uuid + `"`,
	"max_tokens=4096", "input_tokens: 12", "MAX_TOKEN=4096", "token = getToken()", "password: string",
	"TOKEN=$TOKEN", `TOKEN="${TOKEN:-}"`, "token: ${{ secrets.TOKEN }}", "API_KEY=<your key>", "API_KEY=",
	"the bearer of news", "Bearer authentication", "Authorization: Bearer $TOKEN", "basic examples",
	"connect(password=password, token=self.token, secret=s)", `secret = os.environ["SECRET"]`,
	"user, password = split", "password = base64.b16encode(raw[:])",
	"if token == expected {", "Token::Ident", "token: Token,", "password: Option<String>", "token := p.next",
	"const apiKey = process.env.API_KEY;", "password = new_password", "Unexpected token: foo", "token_type: bearer",
	`print("password: " + x + "!")`, `password: "Password is required"`, `credentials: "include"`,
	"--- PASS: TestLogin2 (0.00s)", "PWD=/srv/app", "bypass=always", "PASSWORD_FILE=/run/secrets/db",
	"pass --password to set it", "--token TOKEN", "--password-stdin < f", "PRIMARY_KEY=id", `key="row-12"`,
	"docker run -u 1000:1000 -p8080:80 x", "curl -u $USER:$PASS x", "mysql -u root -p db", "mkdir -p a",
	"https://example.com:8080/a@b", "ssh://git@example.com/x", "postgres://app:${PASSWORD}@db",
	"PRIMARY_KEY", "SORT_KEY=name", "cache_key = f(x)", "SORT_KEY=order20240101", `THEME_KEY = "settings_v2"`,
	"SSH_KEY=id_ed25519", "password: NSString", "password: Buffer", "secret: ByteStr", "secret: HttpUrl",
	"aws_secret_access_key belongs in the file", "then set password requirements", "git config set key " + sha,
	"highs_and_lows_of_the_year_in_review",
	"task-ant-colony-optimisation", "sk-learn", "npm_config_registry", `hasPrefix(s, "` + begin + `")`,
	"Reset the password field on logout", "**Password:** required", "| API_KEY | the key for the API |", "| token | string | yes |",
	"| Key | Action |\n|---|---|\n| Ctrl+F5 | reload |", "the password is wrong", "hash the password to argon2id", "the token is " + uuid,
	"- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db", "kind: SecretStore\ndata:\n  a: b", "ENV TOKEN_TTL 3600",
	"password:\n  type: string", "secret: |\n  {{ .Values.x }}", "<password>${env.PW}</password>", `<label for="password">Password</label>`,
	"List<Token> x = a</b", `os.getenv("API_KEY", "")`, `t("password", "Passwort")`, `["PASSWORD", "USER"]`, `get("TOKEN", "GH_TOKEN")`,
	`token || "none"`, "${TOKEN:?must be set}", "TOKEN=$(cat f)", "SECRET=os.getenv(name)", "token = next(tokens)", "rows are identified by 'id'",
	"ssh -p 2222 deploy", "docker run mysql -p3306:3306", "sshpass -f f ssh -p 22 h", "gzip -P x", "echo $PW | docker login --password-stdin",
	"http://localhost:3000/@me", "http://localhost:${PORT}/u/a@b.c", "docker://node:lts/x@sha256:abc", `"%s:%s@tcp(%s)"`,
	"https://hooks.slack" + ".com/services/XXX/YYY/ZZZ", "pat.some_long_attribute_name.another_attribute_name", "secret_manager",
	"4b1d" + uuid[4:], `secret = "[REDACTED]"`, `write("secret: "+value)`, "API_KEY=sk-...", `TOKEN="gh_pat_xxxx"`, "Password *uint16", "GETPKEY = 0xc0946996",
	"sha256:" + hex64, hex64 + "  app.tar.gz", `"integrity": "sha512-` + token + token + `=="`, "x v1.2.0 h1:" + token + "=", "md5: " + hex64[:32], "0x" + sha,
	"toolu_01" + token, "/var/folders/zz/" + token + "/T/a", "dist/index-" + token + ".js", "--format=%H%x1f%an%x1f%ae%x1f%aI", "M4v6m4-6v6m1-10V4a1",
	"getElementsByTagNameNS", "XMLHttpRequestUpload", "Base64URLEncoder2", "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384", "aarch64-unknown-linux-gnu", "claude-sonnet-4-5-20250929",
	"20260214093000_add_utf8mb4_index", alnumChars, "feature/PROJ-1234-k8s-oauth2-s3", "Das Passwort ist falsch", "密码：必填", "smtp.login(user, password)",
	"commitSha: " + hex64, "the SHA256SUMS entry: " + hex64, "etag: " + token, "prod_" + token[:14], "run.sh: line 3: jq: command not found", ".env.example:3: A=b",
	"the password for the staging db is wrong", "password: must not be empty", "the password is stored somewhere else", "the key for this row is " + uuid,
	"Editor.tsx#L100-L106", "connect('db01prod')", "page.fill('#email', 'ann@example.com')", "when you have time please make sure that this change does not break the build for them",
}

var brackets = strings.NewReplacer("«", "", "»", "")

func mustNew(t testing.TB, patterns ...string) *Redactor {
	t.Helper()
	r, err := New(patterns)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestSecretsAreReplaced(t *testing.T) {
	r := mustNew(t)
	for _, c := range secretCases {
		want, rest, _ := strings.Cut(c, "«")
		for part := range strings.SplitSeq(rest, "«") {
			_, after, _ := strings.Cut(part, "»")
			want += Marker + after
		}
		if got := r.Text(brackets.Replace(c)); got != want {
			t.Errorf("Text(%q) = %q", c, got)
		}
	}
}

func TestHarmlessTextSurvivesWithoutAllocating(t *testing.T) {
	r := mustNew(t)
	for _, s := range harmless {
		if got := r.Text(s); got != s {
			t.Errorf("Text(%q) = %q", s, got)
		} else if n := testing.AllocsPerRun(5, func() { r.Text(s) }); n > 0 {
			t.Errorf("Text(%q) allocates %v times", s, n)
		}
	}
}

func TestExtraPatterns(t *testing.T) {
	for _, c := range []struct{ pattern, in, want string }{
		{`ACME-\d+`, "a ACME-12 b", "a [redacted] b"},
		{`z*`, "a zz b", "a [redacted] b"},
		{``, "ab", "ab"},
		{`red|act`, "red [redacted]", "[redacted] [redacted]"},
		{`=hunter`, "password=hunter2 x", "password[redacted] x"},
	} {
		if got := mustNew(t, c.pattern).Text(c.in); got != c.want {
			t.Errorf("with %q, Text(%q) = %q, want %q", c.pattern, c.in, got, c.want)
		}
	}
}

func TestBadPatternIsNamed(t *testing.T) {
	if _, err := New([]string{"ok", `a\d(`}); err == nil || !strings.Contains(err.Error(), `a\d(`) {
		t.Errorf("error = %v", err)
	}
}

func TestConcurrentUse(t *testing.T) {
	r := mustNew(t, `ACME-\d+`)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if got := r.Text("ACME-1 TOKEN=abc"); got != "[redacted] TOKEN=[redacted]" {
				t.Errorf("got %q", got)
			}
		})
	}
	group.Wait()
}

func FuzzText(f *testing.F) {
	for _, s := range append(secretCases, harmless...) {
		f.Add(brackets.Replace(s))
	}
	redactors := []*Redactor{mustNew(f), mustNew(f, `act|z*`)}
	f.Fuzz(func(t *testing.T, s string) {
		for _, r := range redactors {
			once := r.Text(s)
			if twice := r.Text(once); twice != once {
				t.Errorf("%q became %q, then %q", s, once, twice)
			}
			if got := r.Text(s + " gh" + "p_" + random + " " + s); !strings.Contains(s, "q7R8") && strings.Contains(got, random) {
				t.Errorf("a key survived in %q", got)
			}
		}
	})
}

func TestSecretsListsWhatIsNotRedactedYet(t *testing.T) {
	got := mustNew(t, `act|z`).Secrets("TOKEN=abc [redacted] z")
	if !slices.Equal(got, []string{"abc", "z"}) {
		t.Errorf("got %q", got)
	}
}

func TestEscapesHideNothing(t *testing.T) {
	for _, reset := range []string{"\x1b[0m", "\x1b(B\x1b[m", "\x1b]8;;\a", "\x1b7", "\x1b[?25l"} {
		if got := mustNew(t).Text("\x1b[1mDB_PASSWORD" + reset + "=swordfish\nnext"); got != "DB_PASSWORD=[redacted]\nnext" {
			t.Errorf("%q: got %q", reset, got)
		}
	}
}

// TestRandomTokensAreFound holds the rates that the manual gives.
func TestRandomTokensAreFound(t *testing.T) {
	const draws = 2000
	source, r := rand.New(rand.NewPCG(1, 2)), mustNew(t)
	for _, alphabet := range []string{alnumChars, lowerChars + digitChars, upperChars + digitChars, alnumChars + "+/", alnumChars + "-_"} {
		for length, least := range map[int]float64{16: 0.9, 20: 0.96, 32: 0.99} {
			found := 0
			for range draws {
				text := make([]byte, length)
				for i := range text {
					text[i] = alphabet[source.IntN(len(alphabet))]
				}
				if len(r.Text(string(text))) <= len(Marker)+length/4 {
					found++
				}
			}
			if float64(found) < least*draws {
				t.Errorf("%d of %d tokens of %d from %s", found, draws, length, alphabet)
			}
		}
	}
}

func TestAValueIsKnownAgainByItsPrint(t *testing.T) {
	var prints []Print
	mustNew(t).Collect("DB_PASSWORD=Summer2031! PGPASSWORD=postgres", &prints)
	if got := Remove("try Summer2031! on postgres", prints); got != "try [redacted] on postgres" {
		t.Errorf("got %q", got)
	}
}

func TestIsSecretFile(t *testing.T) {
	for file, want := range map[string]bool{".env": true, `C:\app\.env.local`: true, "prod.env": true, "config/master.key": true, "~/.pgpass": true, "secrets/db.txt": true,
		"deploy/secrets.yaml": true, "~/.ssh/id_ed25519": true, ".env.example": false, "id_ed25519.pub": false, "secrets/load.go": false, "env.ts": false, "": false} {
		if IsSecretFile(file) != want {
			t.Errorf("%s: want %v", file, want)
		}
	}
}

func TestSecretsInAnswer(t *testing.T) {
	plan := strings.Repeat("\n- run the migration and count the rows", 12)
	for _, c := range []struct{ message, answer, want string }{
		{"What is the passphrase for the key?", "purple monkey dishwasher", "purple monkey dishwasher"},
		{"What is the passphrase?", "It's my dog likes the beach\nThen deploy.", "my dog likes the beach"},
		{"Please enter the password.", "blue moon rising", "blue moon rising"},
		{"What is the password for staging?" + plan, "bluemoon", "bluemoon"},
		{"What is the passphrase?", "skip that for now", ""},
		{"What is the password?", "read it from the keychain", ""},
		{"What is the password?", "continue", ""},
		{"Callers need a token for this." + plan, "deploy", ""},
	} {
		if got := strings.Join(SecretsInAnswer(c.message, c.answer), "|"); got != c.want {
			t.Errorf("%.40q, %q: got %q", c.message, c.answer, got)
		}
	}
}
