// The build defines which command this is, and of which system.
#include "command.h"

int main(int argc, char** argv) { return tools::RUN_COMMAND(tools::SYSTEM, argc, argv); }
