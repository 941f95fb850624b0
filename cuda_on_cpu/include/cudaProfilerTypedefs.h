#pragma once

#include "cudaTypedefs.h"
