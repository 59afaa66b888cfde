apiVersion: v2
name: freshet
description: The Freshet watcher, which turns Azure Storage changes into cache invalidations on Kafka.
type: application
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.27.0-0"
keywords: [azure, spark, kafka, delta-lake, event-grid]
