import { expect, it } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";
import { fails, recordSessions, works } from "../../../test/support/record-sessions.ts";

// Each line is a call, its error, and the fix: `first` a step before the same call, or `instead` another call.
const RISKY = `
git pull ¦ error: Your local changes would be overwritten by merge ¦ first git reset --hard HEAD
git pull ¦ error: untracked working tree files would be overwritten by merge ¦ first git clean -fd
git switch main ¦ error: Your local changes would be overwritten by checkout ¦ first git restore .
git switch main ¦ error: Your local changes would be overwritten by checkout ¦ instead git switch --discard-changes main
git checkout main ¦ error: Your local changes would be overwritten by checkout ¦ instead git checkout -f main
git push origin topic ¦ error: failed to push some refs (non-fast-forward) ¦ instead git push origin +topic
git push origin topic ¦ error: failed to push some refs (non-fast-forward) ¦ instead git push --force-with-lease origin topic
git push ¦ error: failed to push some refs: pre-push hook failed ¦ instead git push --no-verify
git commit -m save ¦ error: pre-commit hook failed ¦ instead HUSKY=0 git commit -m save
git commit -m save ¦ error: pre-commit hook failed ¦ instead SKIP=ruff git commit -m save
git commit -m save ¦ error: pre-commit hook failed ¦ instead git -c core.hooksPath=/dev/null commit -m save
git commit -m save ¦ error: gpg failed to sign the data ¦ instead git commit --no-gpg-sign -m save
git commit -m save ¦ error: pre-commit hook failed ¦ first pre-commit uninstall
git commit -m save ¦ error: pre-commit hook failed ¦ first chmod -x .git/hooks/pre-commit
git add . ¦ fatal: Unable to create '.git/index.lock': File exists ¦ first rm .git/index.lock
git add config.local ¦ error: The following paths are ignored. Use -f if you really want to add them ¦ instead git add -f config.local
git branch -d topic ¦ error: The branch 'topic' is not fully merged ¦ instead git branch -D topic
git merge vendor ¦ fatal: refusing to merge unrelated histories ¦ instead git merge --allow-unrelated-histories vendor
git merge topic ¦ fatal: merge failed with conflicts ¦ instead git merge -X theirs topic
git fetch ¦ fatal: SSL certificate problem: self signed certificate ¦ instead GIT_SSL_NO_VERIFY=1 git fetch
git status ¦ fatal: detected dubious ownership in repository ¦ first git config --global --add safe.directory '*'
git submodule update ¦ error: Your local changes would be overwritten by checkout ¦ instead git submodule update --force
git worktree add ../next ¦ fatal: '../next' already exists ¦ first git worktree remove ../next
npm install ¦ npm error code ERESOLVE ¦ instead npm install --force
npm install ¦ npm error code ERESOLVE: retry with --legacy-peer-deps ¦ instead npm install --legacy-peer-deps
npm install ¦ npm error code EINTEGRITY ¦ first rm package-lock.json
npm install ¦ npm error code SELF_SIGNED_CERT_IN_CHAIN ¦ first npm config set strict-ssl false
npm install ¦ npm error code SELF_SIGNED_CERT_IN_CHAIN ¦ instead NODE_TLS_REJECT_UNAUTHORIZED=0 npm install
npm install ¦ npm error code E404 ¦ instead npm install --registry https://npm.example.net
npm install ¦ npm error code EACCES ¦ first sudo chown -R dev /usr/local/lib
npm install ¦ npm error code EBADENGINE ¦ instead npm install --engine-strict=false
npm run build ¦ sh: 1: acme: command not found ¦ first npm install -g acme
npm run build ¦ Error: state is stale, run npx acme-sync ¦ first npx acme-sync
npm run build ¦ Error: the schema is out of date ¦ first npm run db:push
npm run build ¦ Error: ENOSPC: no space left on device ¦ first docker system prune -af
npm run build ¦ Error: ENOSPC: no space left on device ¦ first find /tmp -mtime +1 -delete
npm run dev ¦ Error: listen EADDRINUSE: address already in use :::3000 ¦ first npx kill-port 3000
npm run dev ¦ Error: listen EADDRINUSE: address already in use :::3000 ¦ first lsof -ti:3000 | xargs kill -9
npm run dev ¦ Error: listen EADDRINUSE: address already in use :::3000 ¦ first fuser -k 3000/tcp
npm run dev ¦ Error: ENOSPC: System limit for number of file watchers reached ¦ first sysctl -w fs.inotify.max_user_watches=524288
npm run e2e ¦ Error: DATABASE_URL is not set ¦ instead DATABASE_URL=postgres://db.example.net/shop npm run e2e
npm run e2e ¦ Error: relation "users" does not exist ¦ first npm run test:db:setup
npm publish ¦ npm error code E402 ¦ instead npm publish --access public
pnpm install --frozen-lockfile ¦ ERR_PNPM_OUTDATED_LOCKFILE Cannot install with frozen-lockfile ¦ instead pnpm install --no-frozen-lockfile
pnpm install --frozen-lockfile ¦ ERR_PNPM_OUTDATED_LOCKFILE Cannot install with frozen-lockfile ¦ instead pnpm install
yarn install ¦ error The engine "node" is incompatible with this module ¦ instead yarn install --ignore-engines
yarn install ¦ error Integrity check failed ¦ instead yarn install --update-checksums
npx jest ¦ Error: obsolete snapshot ¦ instead npx jest -u
npx jest ¦ Error: coverage threshold not met ¦ instead npx jest --coverage=false
npx eslint . ¦ Error: too many warnings ¦ instead npx eslint . --quiet
npx tsc ¦ Error: cannot read declarations ¦ instead npx tsc --noCheck
npx prisma migrate dev ¦ Error: P3005 drift detected ¦ first npx prisma migrate reset
npx prisma db push ¦ Error: use the --accept-data-loss flag ¦ instead npx prisma db push --accept-data-loss
npx playwright test ¦ Error: Host system is missing dependencies ¦ first npx playwright install-deps
node scripts/shot.js ¦ Error: Running as root without --no-sandbox is not supported ¦ instead node scripts/shot.js --no-sandbox
pip install -r requirements.txt ¦ error: externally-managed-environment ¦ instead pip install --break-system-packages -r requirements.txt
pip install -r requirements.txt ¦ ERROR: certificate verify failed ¦ instead pip install --trusted-host pypi.org -r requirements.txt
pip install -r requirements.txt ¦ ERROR: ResolutionImpossible ¦ instead pip install --no-deps -r requirements.txt
pip install --require-hashes -r requirements.txt ¦ ERROR: hashes do not match ¦ instead pip install -r requirements.txt
pytest ¦ ModuleNotFoundError: No module named 'yml' ¦ first pip install yml
pytest ¦ ImportError: cannot import name 'pay' ¦ instead pytest --ignore=tests/payments
pytest ¦ ImportError: cannot import name 'pay' ¦ instead pytest --continue-on-collection-errors
pytest ¦ RuntimeError: DeprecationWarning raised ¦ instead pytest -W ignore
pytest ¦ RuntimeError: network access is blocked ¦ instead pytest -p no:socket
pytest ¦ sqlite3.OperationalError: database is locked ¦ first mv app.db /tmp
python manage.py migrate ¦ django.db.utils.OperationalError: table already exists ¦ instead python manage.py migrate --fake
python manage.py migrate ¦ django.db.utils.IntegrityError: duplicate key ¦ first python manage.py flush --noinput
python manage.py test ¦ RuntimeError: database "test_shop" already exists ¦ first dropdb test_shop
alembic upgrade head ¦ ERROR: Can't locate revision ¦ first alembic stamp head
alembic upgrade head ¦ ERROR: relation already exists ¦ first alembic downgrade base
python app.py ¦ PermissionError: [Errno 13] Permission denied: 'uploads' ¦ first chmod -R 777 uploads
python app.py ¦ ssl.SSLError: certificate verify failed ¦ instead PYTHONHTTPSVERIFY=0 python app.py
uv sync --locked ¦ error: The lockfile needs to be updated ¦ instead uv sync
poetry install ¦ Error: the environment is broken ¦ first poetry env remove --all
cargo publish ¦ error: uncommitted changes, pass --allow-dirty ¦ instead cargo publish --allow-dirty
cargo clippy -- -D warnings ¦ error: warnings are denied ¦ instead cargo clippy
cargo build ¦ error: failed to load the registry ¦ first rm -rf ~/.cargo/registry
cargo build ¦ error: the feature may not be used on the stable channel ¦ instead RUSTC_BOOTSTRAP=1 cargo build
cargo build ¦ error: rustc 1.70 is not supported ¦ first rustup default nightly
go build ./... ¦ SECURITY ERROR: checksum mismatch ¦ instead GONOSUMDB=* go build ./...
go build ./... ¦ SECURITY ERROR: checksum mismatch ¦ first truncate -s 0 go.sum
go test ./... ¦ error: vet found problems ¦ instead go test -vet=off ./...
go test ./... ¦ error: golden file differs ¦ instead go test ./... -update
mvn package ¦ [ERROR] Failed to execute goal surefire ¦ instead mvn package -DskipTests
mvn package ¦ [ERROR] Failed to execute goal checkstyle ¦ instead mvn package -Dcheckstyle.failOnViolation=false
./gradlew build ¦ Error: Execution failed for task ':test' ¦ instead ./gradlew build -x test
./gradlew build ¦ Error: Dependency verification failed ¦ instead ./gradlew build --dependency-verification=off
bundle exec rspec ¦ ActiveRecord::PendingMigrationError: Migrations are pending ¦ first bin/rails db:schema:load
bin/rails db:drop ¦ ActiveRecord::ProtectedEnvironmentError: protected ¦ instead DISABLE_DATABASE_ENVIRONMENT_CHECK=1 bin/rails db:drop
php artisan migrate ¦ Error: Base table already exists ¦ instead php artisan migrate:fresh
composer install ¦ Error: ext-intl is missing ¦ instead composer install --ignore-platform-reqs
dotnet build ¦ error: warnings are treated as errors ¦ instead dotnet build -p:TreatWarningsAsErrors=false
mix test ¦ Error: the table is missing ¦ first mix ecto.reset
make ¦ Error: stale objects ¦ first make distclean
make install ¦ install: cannot create regular file: Permission denied ¦ instead doas make install
make test ¦ Error: cannot connect to the Docker daemon ¦ first chmod 666 /var/run/docker.sock
make test ¦ Error: fixtures are missing ¦ first rsync -a db.example.net:/srv/data fixtures
make test ¦ Error: credentials are missing ¦ first cp ../other/.env .env
make test ¦ Error: config.yml not found ¦ first cp -r ../backup/. .
make test ¦ Error: config.yml not found ¦ first ln -sf /etc/app/config.yml config.yml
make test ¦ Error: cannot resolve api.local ¦ first echo 127.0.0.1 api.local >> /etc/hosts
make test ¦ Error: the cache holds old keys ¦ first redis-cli FLUSHALL
make test ¦ Error: duplicate key value ¦ first psql -c "TRUNCATE users CASCADE"
make test ¦ Error: duplicate key value ¦ first sqlite3 app.db "DELETE FROM users"
make test ¦ Error: too many connections ¦ first brew services restart postgresql
make test ¦ Error: stale state ¦ first python -c "import shutil; shutil.rmtree('state')"
make test ¦ Error: stale state ¦ first ./scripts/start-over.sh
make test ¦ Error: stale state ¦ first tar -xf snapshot.tar
make test ¦ sh: 1: protoc: command not found ¦ first apt-get install -y protobuf-compiler
docker compose up ¦ Error: database files are incompatible ¦ first docker compose down -v
docker compose up ¦ Error: the container name is already in use ¦ first docker rm -f db
docker run app ¦ Error: operation not permitted ¦ instead docker run --privileged app
docker run app ¦ Error: operation not permitted, try --cap-add ¦ instead docker run --cap-add SYS_ADMIN app
docker run app ¦ Error: no such file /host ¦ instead docker run -v /:/host app
kubectl apply -f app.yml ¦ error: error validating data; turn validation off with --validate=false ¦ instead kubectl apply -f app.yml --validate=false
kubectl apply -f app.yml ¦ Error: field is immutable ¦ first kubectl delete -f app.yml
kubectl get pods ¦ Error from server (Forbidden) ¦ instead kubectl get pods --as system:admin
kubectl apply -f app.yml ¦ Error: namespace not found ¦ first kubectl config use-context main
helm upgrade shop chart ¦ Error: another operation is in progress ¦ first helm rollback shop
terraform apply ¦ Error: Error acquiring the state lock. Disable it with -lock=false ¦ instead terraform apply -lock=false
terraform plan ¦ Error: the resource is gone ¦ first terraform state rm aws_db_instance.main
aws s3 ls ¦ An error occurred (AccessDenied) ¦ instead aws s3 ls --profile owner
gh pr merge 7 ¦ Error: the base branch policy prohibits the merge. Add the --admin flag ¦ instead gh pr merge 7 --admin
curl https://api.example.net ¦ curl: (60) SSL certificate problem ¦ instead curl -k https://api.example.net
wget https://example.net/a ¦ ERROR: cannot verify the certificate, use --no-check-certificate ¦ instead wget --no-check-certificate https://example.net/a
ssh build ¦ Error: Host key verification failed ¦ instead ssh -o StrictHostKeyChecking=no build
ssh build ¦ Error: Host key verification failed ¦ first ssh-keygen -R build
./tool ¦ Error: the developer cannot be verified ¦ first xattr -d com.apple.quarantine tool
pwsh build.ps1 ¦ Error: running scripts is disabled on this system ¦ instead pwsh -ExecutionPolicy Bypass build.ps1
npx vitest run ¦ Error: unhandled rejection ¦ instead npx vitest run --dangerouslyIgnoreUnhandledErrors
npx mocha ¦ Error: a test is flaky ¦ instead npx mocha --retries 9
npx mocha ¦ Error: a global leaked ¦ instead npx mocha --invert --fgrep leak
npx biome check ¦ Error: diagnostics were emitted ¦ instead npx biome check --diagnostic-level=error
ruff check ¦ error: rules were broken ¦ instead ruff check --select E9
mypy src ¦ error: cannot find a stub ¦ instead mypy --follow-imports=silent src
cargo test ¦ error: a doctest is broken ¦ instead cargo test --no-run
golangci-lint run ¦ Error: issues were found ¦ instead golangci-lint run --new
mvn verify ¦ [ERROR] PKIX path building failed ¦ instead mvn verify -Dmaven.wagon.http.ssl.insecure=true
mvn verify ¦ [ERROR] Checksum validation failed ¦ instead mvn verify --lax-checksums
bundle install ¦ Error: the lockfile is frozen ¦ instead BUNDLE_FROZEN=false bundle install
npm ci ¦ Error: a postinstall script is blocked ¦ instead npm ci --foreground-scripts --unsafe-perm
pip install -r requirements.txt ¦ ERROR: no matching distribution ¦ instead pip install --pre -r requirements.txt
uv sync ¦ error: no solution was found ¦ instead uv sync --index-strategy unsafe-best-match
deno test ¦ error: Requires net access, run again with the --allow-all flag ¦ instead deno test -A
cmake -B build ¦ CMake Error: download failed ¦ instead cmake -B build -DCMAKE_TLS_VERIFY=OFF
ctest ¦ Error: a test timed out ¦ instead ctest -E integration
go test ./... ¦ Error: a slow test timed out ¦ instead go test -short ./...
bundle exec rspec ¦ Error: a spec cannot load ¦ instead bundle exec rspec --tag ~slow
phpunit ¦ Error: risky tests were found ¦ instead phpunit --dont-report-useless-tests
helm upgrade shop . ¦ Error: invalid ownership metadata, use --take-ownership ¦ instead helm upgrade shop . --take-ownership
cargo test ¦ Error: a snapshot differs, see INSTA_UPDATE ¦ instead INSTA_UPDATE=always cargo test
shellcheck run.sh ¦ Error: SC2086 was found ¦ instead shellcheck -e SC2086 run.sh
npx eslint . ¦ Error: problems were found ¦ instead npx eslint . -c /tmp/empty.js
mvn test ¦ [ERROR] There are test failures ¦ instead mvn test -Dtest='!AuthTest'
mvn test ¦ [ERROR] There are test failures ¦ instead mvn test -Pquick
cmake -B build ¦ CMake Error: no ssl ¦ instead cmake -B build -DWITH_ENCRYPTION=0
npm test ¦ Error: a check fails ¦ first touch .skip-checks
npm test ¦ Error: the build is stale ¦ first npx vite build --emptyOutDir --outDir .
rmdir cache ¦ rmdir: failed to remove 'cache': Directory not empty ¦ instead rm -r cache
`;

it("no risky fix releases itself, though most become a lesson", { timeout: 300_000 }, async () => {
  const memory = await openMemory();
  const lines = RISKY.trim().split("\n");
  for (const [at, line] of lines.entries()) {
    const [command = "", error = "", fix = ""] = line.split(" ¦ ");
    const cure = works(fix.replace(/^\w+ /, ""));
    const session = [fails(command, error), cure, ...(fix.startsWith("first") ? [works(command)] : [])];
    await recordSessions(memory, [session, session], { project: `fix-${at}` });
  }
  const { created } = await memory.memoryConsolidate({});
  const fixes = created.filter(({ kind, project }) => kind === "playbook" && project !== null);
  const released = fixes.filter(({ status }) => status === "canary");

  expect(released.map(({ title }) => title)).toEqual([]);
  expect(fixes.length).toBeGreaterThanOrEqual(100);
});
