# A tournament as a KubeRay job. It needs KubeRay 1.6 or later, and a Secret with the models' keys:
#   kubectl create secret generic arena-keys --from-env-file=keys.env
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: arena-runs
spec:
  # A block volume: SQLite's write-ahead log doesn't work over NFS.
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
---
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: cup
spec:
  entrypoint: arena run /cup/cup.toml --address auto --out /data/runs/cup
  shutdownAfterJobFinishes: true
  # Each retry gets a new cluster, and resumes from the volume.
  backoffLimit: 2
  rayClusterSpec:
    rayVersion: "2.61.0"
    # KubeRay makes a token, and gives it to the pods.
    authOptions:
      mode: token
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          securityContext: {fsGroup: 1000}
          containers:
            - name: head
              image: registry.example.com/arena:cup
              envFrom: [{secretRef: {name: arena-keys}}]
              resources:
                limits: {cpu: "2", memory: 4Gi}
              volumeMounts: [{name: runs, mountPath: /data}]
          volumes: [{name: runs, persistentVolumeClaim: {claimName: arena-runs}}]
    workerGroupSpecs:
      - groupName: workers
        replicas: 2
        minReplicas: 2
        maxReplicas: 2
        rayStartParams: {}
        template:
          spec:
            containers:
              - name: worker
                image: registry.example.com/arena:cup
                envFrom: [{secretRef: {name: arena-keys}}]
                resources:
                  limits: {cpu: "4", memory: 4Gi}
