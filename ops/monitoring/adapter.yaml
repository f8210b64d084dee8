# The configuration of prometheus-adapter that lets Kubernetes scale the workers by the queue.
externalRules:
  - seriesQuery: tiltgrid_jobs{namespace!=""}
    resources:
      overrides:
        namespace: {resource: namespace}
    name:
      matches: ^tiltgrid_jobs$
      as: tiltgrid_unfinished_jobs
    # Every API pod gives the same figures.
    metricsQuery: sum(max by (status) (<<.Series>>{<<.LabelMatchers>>}))
