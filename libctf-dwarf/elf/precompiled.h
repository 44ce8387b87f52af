// Nearly every source includes these, and reading them is most of what compiling one costs.
#include "model/symbol_table.h"
#include "support/lazy.h"

#include <deque>
#include <functional>
#include <map>
#include <string>
