# Turns Surefire's XML reports into the closing table of bin/test, and gives its exit status.
# A row comes from the report of <Store>ConformanceTest, <Store>UpgradeTest, MemcachedCacheTest or Prometheus<Part>Test.

function attribute(name) {
  if (!match($0, " " name "=\"[^\"]*\"")) return ""
  return substr($0, RSTART + length(name) + 3, RLENGTH - length(name) - 4)
}

function add_row(name) {
  if (!(name in passed)) rows[++row_count] = name
  passed[name] += 0
  spelling[tolower(name)] = name
}

function outcome(name) {
  if (failed[name]) return "FAILED"
  if (name in server_missing) return "skipped"
  return passed[name] ? "ran" : skipped[name] ? "skipped" : "not run"
}

FNR == 1 { counted = 0 }

!counted && /<testsuite / {
  counted = 1
  suite_failed = attribute("failures") + attribute("errors")
  suite_skipped = attribute("skipped") + 0
  suite_passed = attribute("tests") - suite_failed - suite_skipped
  all_passed += suite_passed; all_failed += suite_failed; all_skipped += suite_skipped

  store = attribute("name")
  sub(/.*\./, "", store)
  if (store == "MemcachedCacheTest") store = "Memcached"
  else if (store ~ /(Upgrade|^Prometheus.*)Test$/) sub(/Test$/, "", store)
  else if (!sub(/ConformanceTest(\$.*)?$/, "", store)) store = ""
  if (store != "") {
    add_row(store)
    passed[store] += suite_passed; failed[store] += suite_failed; skipped[store] += suite_skipped
  }
}

store != "" && /^ *<skipped/ {
  text = attribute("message")
  if (sub(/.*TestAbortedException: (Assumption failed: )?/, "")) text = $0
  # A test that needs no server may pass, and must not make the store count as run.
  if (text ~ /is not (on the PATH|installed)/) server_missing[store] = 1
  else if (store in reason) next
  reason[store] = text
}

END {
  name_count = split(required, names, /[ ,\t\r\n]+/)
  for (i = 1; i <= name_count; i++) {
    if (names[i] == "") continue
    if (!(tolower(names[i]) in spelling)) add_row(names[i])
    must_run[spelling[tolower(names[i])]] = 1
  }

  if (row_count) printf "\n%-22s %-8s %7s %7s %8s  %s\n", "store", "result", "passed", "failed", "skipped", "reason"
  for (i = 1; i <= row_count; i++) {
    store = rows[i]
    printf "%-22s %-8s %7d %7d %8d  %s\n", store, outcome(store), passed[store], failed[store], skipped[store], reason[store]
  }
  print ""

  if (maven_status && !all_failed) {
    print "The build failed outside a test, which counts as one failure."
    all_failed++
  }
  for (i = 1; i <= row_count; i++) {
    if (rows[i] in must_run && outcome(rows[i]) ~ /skipped|not run/) {
      print rows[i] " is required and did not run, which counts as one failure."
      all_failed++
    }
  }
  printf "%d passed, %d failed, %d skipped\n", all_passed, all_failed, all_skipped
  exit (all_failed > 0)
}
