#include "core.h"
typedef struct plugin {
  node_t link;
  struct flags* flags;
  union value slots[4];
  struct plugin* peer;
  unsigned short id;
} plugin_t;
enum state { IDLE, BUSY };
plugin_t first_plugin;
node_t* plugin_head;
static enum state state;
int plugin_attach(plugin_t* p, node_t* to) {
  p->link.next = to;
  return state = BUSY;
}
void plugin_log(const plugin_t* p, const char* fmt, ...) {}
