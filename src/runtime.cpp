// The part of the library that every API needs. See support/linkage.hpp.
#include <suri/runtime/runtime.ipp>
