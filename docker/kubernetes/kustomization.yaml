# docs/cluster.md says how to use these: kubectl apply --kustomize docker/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - nodes.yaml
  - services.yaml
images:
  - name: baize
    # Where you have pushed the image.
    newName: registry.example.com/baize
    newTag: 0.2.0
