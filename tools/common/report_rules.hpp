// What a report must be like, for the command and the page alike. docs/profiling.md says what the fields mean.
#pragma once

#include <cstddef>

namespace suri::tools {

inline constexpr std::size_t maxReportBytes = std::size_t{64} << 20;
inline constexpr int maxReportDepth = 32;

/// A parser's memory follows the values, not the bytes. This many fit in 1 GB, of whatever kind they are.
inline constexpr int maxReportValues = 3'000'000;

/// Named rules for every version of the format, which start at "report". Members that they do not name are ignored.
///
/// A rule has a `type`, and says in `expected` what a wrong value should have been. An "object" has `members`, of
/// which those with "?" may be absent, and may have a further rule for each value of its "cat". An "array" has
/// `items`. `least` and `most` bound a number, or an array's length. An "index" is into the report's array `of`.
/// "|null" after a rule's name allows null.
inline constexpr char const* reportRules = R"({
"report": {"type": "object", "expected": "an object", "members": {
    "program": "text", "complete?": "flag", "warnings?": "texts", "launches": "count", "graphs?": "graphs",
    "devices": "devices", "kernels": "kernels", "traceEvents": "events"}},
"graphs": {"type": "object", "expected": "an object", "members": {
    "launches": "count", "timedLaunches?": "count", "seconds": "time|null", "kernelSeconds?": "time"}},
"device": {"type": "object", "expected": "an object", "members": {
    "api": "text", "index": "count|null", "name": "text", "architecture": "text",
    "simulated": "flag", "integrated": "flag", "cooperativeLaunch": "flag",
    "memoryBytes": "count|null", "multiprocessors": "count|null", "clockKilohertz": "count|null",
    "warpWidth": "lanes|null", "maxThreadsPerBlock": "threads|null", "maxThreadsPerMultiprocessor": "threads|null",
    "sharedBytesPerBlock": "count|null", "sharedBytesPerMultiprocessor": "count|null",
    "maxBlocksPerMultiprocessor": "count|null"}},
"kernel": {"type": "object", "expected": "an object", "members": {
    "module": "text", "name": "text", "parameters": "text", "architecture": "text", "device": "deviceIndex|null",
    "registers": "figure|null", "scalarRegisters": "figure|null", "staticSharedBytes": "figure|null",
    "localBytes": "figure|null", "constantBytes": "figure|null", "maxThreadsPerBlock": "figure|null",
    "blocksPerMultiprocessor": "blocksBySize", "launches": "count", "timedLaunches?": "count", "seconds": "time|null"}},
"blocksBySize": {"type": "object", "expected": "an object", "members": {
    "64": "figure|null", "128": "figure|null", "256": "figure|null"}},
"event": {"type": "object", "expected": "an object", "members": {"ph": "text", "cat?": "text"},
    "categories": {"kernel": "launch"}},
"launch": {"type": "object", "expected": "an object", "members": {
    "name": "text", "pid": "count", "tid": "count", "ts": "number", "dur?": "time", "args": "launchArguments"}},
"launchArguments": {"type": "object", "expected": "an object", "members": {
    "kernel": "kernelIndex", "blocks": "axes", "threads": "axes", "dynamicSharedBytes": "count",
    "blocksPerMultiprocessor": "figure|null", "occupancy": "fraction|null", "cooperative": "flag"}},

"devices": {"type": "array", "expected": "an array", "items": "device"},
"kernels": {"type": "array", "expected": "an array", "items": "kernel"},
"events": {"type": "array", "expected": "an array", "items": "event"},
"texts": {"type": "array", "expected": "an array", "items": "text"},
"axes": {"type": "array", "expected": "an array of one to three numbers", "items": "count", "least": 1, "most": 3},

"text": {"type": "string", "expected": "a string"},
"flag": {"type": "boolean", "expected": "true or false"},
"number": {"type": "number", "expected": "a number"},
"time": {"type": "number", "expected": "a number from 0 to 2^53", "least": 0, "most": 9007199254740992},
"fraction": {"type": "number", "expected": "a number from 0 to 1", "least": 0, "most": 1},
"count": {"type": "integer", "expected": "a whole number from 0 to 2^53", "least": 0, "most": 9007199254740992},
"figure": {"type": "integer", "expected": "a whole number from 0 to 2147483647", "least": 0, "most": 2147483647},
"threads": {"type": "integer", "expected": "a whole number from 0 to 65536", "least": 0, "most": 65536},
"lanes": {"type": "integer", "expected": "a whole number from 0 to 1024", "least": 0, "most": 1024},
"deviceIndex": {"type": "index", "expected": "the index of a device", "least": 0, "of": "devices"},
"kernelIndex": {"type": "index", "expected": "the index of a kernel", "least": 0, "of": "kernels"}
})";

} // namespace suri::tools
