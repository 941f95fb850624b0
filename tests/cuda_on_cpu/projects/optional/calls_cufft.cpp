#include <cufft.h>

int main() {}
