# Nothing goes in or out of tiltgrid's pods but what these name.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: servers
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: [api, worker, migrate]}
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53}]
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/component: triton}
      ports: [{port: 8001}]
    # Postgres, Redis and the object store, in the cluster or on a private network.
    - to:
        - namespaceSelector: {}
        - ipBlock: {cidr: 10.0.0.0/8}
        - ipBlock: {cidr: 172.16.0.0/12}
        - ipBlock: {cidr: 192.168.0.0/16}
      ports: [{port: 5432}, {port: 6379}, {port: 9000}, {port: 443}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: api
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: api}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {tiltgrid/client: "true"}
        - namespaceSelector:
            matchLabels: {tiltgrid/monitor: "true"}
      ports: [{port: 8000}]
  egress:
    # Webhooks.
    - to:
        - ipBlock: {cidr: 0.0.0.0/0, except: [169.254.0.0/16]}
      ports: [{port: 443}]
---
# Triton has no password, so this is what guards it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: triton
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: triton}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - {key: app.kubernetes.io/component, operator: In, values: [api, worker]}
      ports: [{port: 8001}]
    - from:
        - namespaceSelector:
            matchLabels: {tiltgrid/monitor: "true"}
      ports: [{port: 8002}]
