#pragma once

/// Doubles a number on the best device.
int twice(int value);
