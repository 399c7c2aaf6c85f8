# What the scripts that run tests on real stores share. Each sources it in the root of the checkout.
# shellcheck shell=bash disable=SC2034

every_store="sqlite postgresql redis etcd aerospike hbase datastore"
declare -A class_prefix=([sqlite]=Sqlite [postgresql]=Postgresql [redis]=Redis [redis-cluster]=RedisCluster
  [etcd]=Etcd [aerospike]=Aerospike [hbase]=HBase [datastore]=Datastore)
reports=integration-tests/target/surefire-reports

# refuse MESSAGE: ends the script with the message and its usage.
refuse() {
  echo "$1" >&2
  sed -n 's/^# Usage:/Usage:/p' "bin/${0##*/}" >&2
  exit 2
}

# choose_stores KNOWN [ARGUMENT...]: sets the array "stores" to those that the arguments name, or with none to all known.
choose_stores() {
  local known=$1 named store
  shift
  (($#)) || set -- "$known"
  IFS=$' ,\t\r\n' read -rd '' -a named <<<"$*" || true
  stores=()
  for store in "${named[@],,}"; do
    [[ ! $store || " $known " == *" $store "* ]] || refuse "'$store' is none of these stores: $known."
    [[ ! $store || " ${stores[*]} " == *" $store "* ]] || stores+=("$store")
  done
  ((${#stores[@]})) || refuse "Name a store, or give no argument."
}

with_commas() {
  local IFS=,
  echo "$*"
}

# run_tests CLASSES [MAVEN ARGUMENT...]: runs these classes of integration-tests, and leaves only their reports.
run_tests() {
  rm -rf "$reports"
  mvn -B -q -Dquick -pl integration-tests -am test -Dsurefire.failIfNoSpecifiedTests=false -Dtest="$1" "${@:2}"
}

# A store that was asked for and did not run has not passed.
fail_if_skipped() {
  if grep -h -A1 '<skipped' "$reports"/TEST-*.xml >&2; then
    echo "A store was skipped, for the reason above." >&2
    exit 1
  fi
}
