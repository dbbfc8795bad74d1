// embind calls sprintf only to report an unbound type, which already fails the build. The linker
// redirects that call to this function, so that the modules omit libc's printf implementation.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int __wrap_siprintf(char* /*buffer*/, const char* /*format*/, ...) { __builtin_trap(); }
