"""Times TFRecordDataset with batched parse_example on one thread, for datasets.js."""

import json
import sys
import time

import tensorflow as tf

tf.config.threading.set_inter_op_parallelism_threads(1)
tf.config.threading.set_intra_op_parallelism_threads(1)


def create_pass(paths, spec, compression, batch_size):
    features = {
        name: tf.io.FixedLenFeature(feature["shape"], feature["dtype"])
        for name, feature in spec.items()
    }
    options = tf.data.Options()
    options.threading.private_threadpool_size = 1
    dataset = (
        tf.data.TFRecordDataset(paths, compression_type=compression)
        .batch(batch_size)
        .map(lambda records: tf.io.parse_example(records, features))
        .with_options(options)
    )
    # A reduction inside the graph creates no Python object for a batch.
    return tf.function(lambda: dataset.reduce(0, lambda count, _: count + 1))


def time_pass(run_pass):
    start = time.process_time()
    run_pass().numpy()
    return 1000 * (time.process_time() - start)


for line in sys.stdin:
    request = json.loads(line)
    times = []
    for batch_size in request["batchSizes"]:
        run_pass = create_pass(
            request["paths"], request["spec"], request["compression"], batch_size
        )
        times += [time_pass(run_pass) for _ in range(2)]
    print(min(times), flush=True)
