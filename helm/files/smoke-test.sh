# Checks each watcher URL given: it reaches Kafka, turns strangers away, and its sources are healthy.
fail() {
  echo "FAILED $url: $1"
  exit 1
}

for url; do
  curl -fsS --max-time 10 -o /dev/null "$url/q/health/ready" ||
    fail "not ready, so it is down or cannot reach Kafka"

  status=$(curl -sS --max-time 10 -o /dev/null -w '%{http_code}' -d '{}' "$url/v1/invalidations")
  [ "$status" = 401 ] || fail "answered $status, not 401, to a request without a token"

  metrics=$(curl -fsS --max-time 10 "$url/q/metrics") || fail "serves no metrics"
  if echo "$metrics" | grep -E '^freshet_source_healthy.* 0(\.0)?$'; then
    fail "the source above is unhealthy; the status page says why"
  fi
  echo "ok $url"
done
