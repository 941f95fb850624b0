#pragma once

#include "isogrid_cc/language/qualifiers.h"
