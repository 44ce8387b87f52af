// Nearly every source includes these, and reading them is half of what compiling one costs.
#include "model/dict.h"

#include <functional>
#include <map>
