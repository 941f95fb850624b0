#pragma once

/// Defines a function that a public header declares, as the instance of a template that has its type. An
/// indirect function is the one way to give such an instance a C name. The loader calls its resolver.
#define ISOGRID_CC_DEFINE(name, ...)                                                                        \
  extern "C" [[gnu::visibility("hidden"), gnu::no_sanitize_thread]] decltype(&name) instance_for_##name() { \
    return __VA_ARGS__;                                                                                     \
  }                                                                                                         \
  extern "C" [[gnu::ifunc("instance_for_" #name)]] decltype(name) isogrid_##name
