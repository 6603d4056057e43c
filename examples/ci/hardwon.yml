# Copy this to .github/workflows/. It expects hardwon and your agent among the project's devDependencies.
name: Hardwon

on:
  pull_request:
  workflow_dispatch:
    inputs:
      task:
        description: What the agent should do
        required: true

permissions:
  contents: read

jobs:
  # Fails a pull request that makes a committed lesson untrue. It needs no server and no secret.
  lessons:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The history tells a deleted file from one that never existed.
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - run: npx --no hardwon check hardwon.lessons.yaml

  # Runs an agent with the team's memory, and tells the lessons that it saw whether the tests passed.
  agent:
    if: github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      HARDWON_URL: ${{ vars.HARDWON_URL }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - run: npx --no hardwon init claude-code --yes
      - name: Run the agent and verify its work
        env:
          TASK: ${{ inputs.task }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          HARDWON_TOKEN: ${{ secrets.HARDWON_AGENT_TOKEN }}
          HARDWON_VERDICT_TOKEN: ${{ secrets.HARDWON_MAINTAINER_TOKEN }}
        run: npx --no hardwon run --verify "npm test" -- claude --permission-mode acceptEdits -p "$TASK"
      - run: git add --all && git diff --cached > "$RUNNER_TEMP/change.patch"
      - uses: actions/upload-artifact@v4
        with:
          name: change
          path: ${{ runner.temp }}/change.patch
