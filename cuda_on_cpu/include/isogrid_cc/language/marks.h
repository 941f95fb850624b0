#pragma once

// How these headers speak to the device compiler. compiler/primitives.hpp has the other end.

/// Gives a function of the runtime the symbol by which the compiler knows it.
#define ISOGRID_CC_PRIMITIVE(name) __asm__("isogrid_" #name)

/// Tells the compiler what kind of function this is.
#ifdef __ISOGRID_CC__
#define ISOGRID_CC_MARK(kind) __attribute__((annotate("isogrid-" kind)))
#else
#define ISOGRID_CC_MARK(kind)
#endif
