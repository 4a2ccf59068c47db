// Suri's headers after those that make macros of ordinary words. Qt and Xlib need not be installed for that.
#include <complex.h>

// NOLINTBEGIN(readability-identifier-naming)
#define slots
#define signals public
#define emit
#define foreach for
#define forever for (;;)

#define Bool int
#define Status int
#define True 1
#define False 0
#define None 0L
#define Success 0
#define Always 2
#define Above 0
#define Below 1
#define Opposite 4
#define Complex 0
#define Convex 2
#define Unsorted 0
#define Expose 12
#define CurrentTime 0L
#define DestroyAll 0
#define BadAlloc 11
#define BadValue 2
// NOLINTEND(readability-identifier-naming)

#include <suri/algorithm.hpp>
#include <suri/complex.hpp>
#include <suri/cooperative.hpp>
#include <suri/dlpack.hpp>
#include <suri/matrix.hpp>
#include <suri/random.hpp>
#include <suri/report.hpp>
#include <suri/rtc.hpp>
#include <suri/suri.hpp>

static_assert(Complex == 0 && suri::Complex<float>{1, 2}.imag() == 2);
