#include <cstdio>

extern "C" int countConfigBytes(const char* text);

int main() { std::printf("%d\n", countConfigBytes("gpu_options { allow_growth: true }")); }
