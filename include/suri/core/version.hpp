#pragma once

// CMakeLists.txt reads the project's version here.
#define SURI_VERSION_MAJOR 0
#define SURI_VERSION_MINOR 2
#define SURI_VERSION_PATCH 0

/// The release as one number, for `#if`: 10203 is 1.2.3.
#define SURI_VERSION (SURI_VERSION_MAJOR * 10000 + SURI_VERSION_MINOR * 100 + SURI_VERSION_PATCH)
