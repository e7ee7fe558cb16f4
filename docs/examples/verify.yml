# Verifies the results in paper/, and keeps the report. Copy it to .github/workflows/.
# Set the repository variable BKL_VERIFY to the git+https:// address or the wheel of bkl-verify.
name: verify
on: [push, pull_request]
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "${BKL_VERIFY:?set this repository variable}"
        env:
          BKL_VERIFY: ${{ vars.BKL_VERIFY }}
      # The last run that passed, to compare with.
      - uses: actions/cache@v4
        with:
          path: previous.json
          key: verify-${{ github.sha }}
          restore-keys: verify-
      - name: Verify
        run: |
          compare=()
          if [ -f previous.json ]; then compare=(--compare previous.json); fi
          bkl-verify report paper/ --out report "${compare[@]}"
          cp report/report.json previous.json
      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('report/summary.md') != '' }}
        run: cat report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report/
