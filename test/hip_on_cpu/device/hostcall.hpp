// The host's side of printf and assert in a kernel. Each thread that runs kernels has a buffer of its own.
#pragma once

namespace hip_on_cpu {

void* hostcallBuffer();

/// Answers the packets that waves have left in it.
void serveHostcalls();

} // namespace hip_on_cpu
