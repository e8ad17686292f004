"""A Ray cluster on loopback, run as a program. Each line of input adds a node with those resources."""

import json
import sys

from arena.tournaments.ray_start import import_ray, no_api_server

# A killed node refuses its checks at once, so it is soon found out. A slow one still has Ray's usual time.
QUICK_CHECKS = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 300}


def main():
    import_ray(local=True)
    from ray.cluster_utils import Cluster

    with no_api_server():
        cluster = Cluster()
        for line in sys.stdin:
            head = {} if cluster.head_node else {"include_dashboard": False, "_system_config": QUICK_CHECKS}
            node = cluster.add_node(num_cpus=1, num_gpus=0, resources={"TPU": 0} | json.loads(line), **head)
            print("node", cluster.address, node.all_processes["raylet"][0].process.pid, flush=True)
        cluster.shutdown()


if __name__ == "__main__":
    main()
