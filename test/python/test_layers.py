"""Usage: test_layers.py FOLDER numpy|torch|cupy

Tests the module of example/machine_learning, which is in FOLDER. It exits with 77 if the library or its GPU is missing.
"""

import gc
import importlib
import sys
import threading
import time
import unittest

FOLDER, LIBRARY = sys.argv[1:3]
sys.path.insert(0, FOLDER)
layers = importlib.import_module("layers")
try:
    np = importlib.import_module("numpy")
    lib = importlib.import_module(LIBRARY)
except ModuleNotFoundError as error:
    print(error)
    sys.exit(77)
if LIBRARY != "numpy" and not lib.cuda.is_available():
    print(f"{LIBRARY} has no GPU")
    sys.exit(77)

RANDOM = np.random.default_rng(1)
TYPES = {"float16": 2.0**-10, **({"bfloat16": 2.0**-7} if LIBRARY == "torch" else {})}
SHAPES = [(1, 1, 1), (3, 5, 0), (0, 4, 4), (130, 77, 45), (136, 256, 168)]
if LIBRARY != "numpy":
    SHAPES += [(1000, 1003, 777), (1024, 520, 2048)]


def random(*shape, dtype="float16"):
    values = RANDOM.uniform(-2, 2, shape).astype("float32")
    if LIBRARY == "torch":
        return lib.from_numpy(values).to("cuda", getattr(lib, dtype))
    return lib.asarray(values.astype(dtype))


def on_host(array):
    if LIBRARY == "torch":
        return array.double().cpu().numpy()
    return (array.get() if LIBRARY == "cupy" else array).astype("float64")


def linear_of(a, b, bias):
    return np.maximum(on_host(a) @ on_host(b) + on_host(bias), 0)


def softmax_of(x):
    powers = np.exp(on_host(x) - on_host(x).max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def assert_close(array, expected, dtype="float16", slack=1e-7):
    np.testing.assert_allclose(on_host(array), expected, rtol=TYPES[dtype], atol=slack)


class Results(unittest.TestCase):
    def test_linear_at_ragged_sizes_and_on_transposes(self):
        for dtype in TYPES:
            for m, n, k in SHAPES:
                bias = random(n, dtype=dtype)
                for a in (random(m, k, dtype=dtype), random(k, m, dtype=dtype).T):
                    for b in (random(k, n, dtype=dtype), random(n, k, dtype=dtype).T):
                        with self.subTest(dtype=dtype, shape=(m, n, k)):
                            result = layers.linear(a, b, bias)
                            self.assertIsInstance(result, type(a))
                            assert_close(result, linear_of(a, b, bias), dtype, 2e-6 * (k + 1))

    def test_softmax_of_short_long_and_transposed_rows(self):
        for dtype in TYPES:
            for length in (1, 7, 128, 257, 1024, 1027, 16384, 40001):
                for x in (random(9, length, dtype=dtype), random(length, 9, dtype=dtype).T):
                    with self.subTest(dtype=dtype, length=length):
                        assert_close(layers.softmax(x), softmax_of(x), dtype)

    def test_softmax_writes_a_transpose(self):
        x, out = random(9, 300), random(300, 9).T
        assert_close(layers.softmax(x, out), softmax_of(x))

    def test_softmax_takes_masks(self):
        x = random(3, 2000)
        x[:, :1990] = -float("inf")
        x[0, -1] = 60000
        assert_close(layers.softmax(x), softmax_of(x))

    def test_out_may_be_part_of_an_array_whose_rest_stays(self):
        a, b, bias, whole = random(20, 9), random(9, 11), random(22)[::2], random(30, 40)
        expected = on_host(whole)
        expected[3:23, 5:27:2] = linear_of(a, b, bias)
        out = whole[3:23, 5:27:2]
        self.assertIs(layers.linear(a, b, bias, out=out), out)
        assert_close(whole, expected, slack=1e-5)

    def test_a_result_outlives_the_call(self):
        x = random(50, 300)
        results = [layers.softmax(x * scale) for scale in (1, 2, 3)]
        gc.collect()
        layers.softmax(random(50, 300))
        for scale, result in zip((1, 2, 3), results):
            assert_close(result, softmax_of(x * scale))

    def test_a_wrong_argument_is_named(self):
        a, b, bias = random(4, 6), random(6, 8), random(8)
        mistakes = {
            "`b` holds float32, and must hold float16": (a, random(6, 8, dtype="float32"), bias),
            "`bias` has 2 axes, and must have 1": (a, b, b),
            r"`b` has the shape \(4, 6\), and must have \(6, 6\)": (a, a, bias),
            r"`bias` has the shape \(7,\)": (a, b, bias[1:]),
            r"`out` has the shape \(4, 6\)": (a, b, bias, random(4, 6)),
            "`out` shares memory": (a, b, bias, b[2:]),
            "`a` gives no DLPack tensor": ([1.0], b, bias),
        }
        if LIBRARY != "numpy":
            mistakes["`b` is on the CPU, and must be on (cuda|hip):0"] = (a, np.zeros((6, 8), "float16"), bias)
            mistakes["`out`: .* may share memory"] = (a, b, bias, lib.broadcast_to(random(8), (4, 8)))
        for message, arguments in mistakes.items():
            with self.assertRaisesRegex((TypeError, ValueError), message):
                layers.linear(*arguments)


class NumPy(unittest.TestCase):
    def test_a_read_only_array_is_not_written(self):
        out = np.zeros((2, 3), "float16")
        out.flags.writeable = False
        with self.assertRaisesRegex((TypeError, ValueError), "`out` .*read-?only"):
            layers.softmax(random(2, 3), out)
        self.assertFalse(out.any())

    def test_other_threads_run_meanwhile(self):
        """With switching all but off, the worker gets the GIL back only after this thread has seen it inside."""
        a, seen = random(256, 256), threading.Event()
        calls = []

        def work():
            while not seen.is_set() and len(calls) < 100:
                layers.linear(a, a, a[0], out)
                calls.append(1)

        out = random(256, 256)
        interval = sys.getswitchinterval()
        sys.setswitchinterval(1000)
        try:
            worker = threading.Thread(target=work)
            worker.start()
            time.sleep(0)
            seen.set()
            worker.join()
        finally:
            sys.setswitchinterval(interval)
        self.assertLess(len(calls), 100)


class Torch(unittest.TestCase):
    def test_results_match_its_own(self):
        for dtype in TYPES:
            a, weights, bias = random(333, 517, dtype=dtype), random(1001, 517, dtype=dtype), random(1001, dtype=dtype)
            hidden = layers.linear(a, weights.T, bias)
            expected = lib.relu(lib.nn.functional.linear(a.float(), weights.float(), bias.float()))
            assert_close(hidden, on_host(expected), dtype, 1e-3)
            assert_close(layers.softmax(hidden), on_host(lib.softmax(hidden.float(), 1)), dtype)

    def test_it_works_on_the_current_stream_and_does_not_wait(self):
        x, source = random(64, 1000), random(64, 1000)
        layers.softmax(x)
        lib.cuda.synchronize()
        with lib.cuda.stream(stream := lib.cuda.Stream()):
            lib.cuda._sleep(1_000_000_000)
            x.copy_(source)
            layers.softmax(x)  # Dropped at once.
            result = layers.softmax(x, out=lib.empty_like(x))
            self.assertFalse(stream.query())
            assert_close(result, softmax_of(source))

    def test_a_graph_replays_both_kernels(self):
        a, weights, bias = random(130, 45), random(77, 45), random(77)
        out = random(130, 77)
        graph = lib.cuda.CUDAGraph()
        with lib.cuda.graph(graph):
            layers.softmax(layers.linear(a, weights.T, bias), out=out)
            doubled = layers.linear(a, weights.T, bias) * 2
        gc.collect()
        for _ in range(3):
            a.copy_(random(130, 45))
            other = layers.softmax(random(130, 77))
            kept = on_host(other)
            graph.replay()
            assert_close(doubled, 2 * linear_of(a, weights.T, bias), slack=1e-3)
            assert_close(out, softmax_of(doubled / 2))
            assert_close(other, kept)

    def test_it_takes_tensors_of_the_cpu(self):
        x = random(5, 300, dtype="bfloat16").cpu()
        assert_close(layers.softmax(x), softmax_of(x), "bfloat16")


class CuPy(unittest.TestCase):
    def test_a_result_keeps_its_stream(self):
        x = random(64, 1000)
        lib.cuda.Device().synchronize()
        with lib.cuda.Stream(non_blocking=True):
            result = layers.softmax(x + 1)
            assert_close(result, softmax_of(x + 1))
        gc.collect()
        del result
        assert_close(layers.softmax(x), softmax_of(x))


unittest.main(argv=[sys.argv[0], "Results", {"numpy": "NumPy", "torch": "Torch", "cupy": "CuPy"}[LIBRARY]])
