struct packet {
  long long sequence;
  struct {
    int port;
    union {
      short tag;
      char raw;
    };
  };
};

typedef enum gear { NEUTRAL, REVERSE = 3 } gear_t;

struct gearbox {
  gear_t gear : 2;
};

struct packet last_packet;
struct gearbox gearbox;
short grid[2][7];

/* Not in name order, so that the compiler's index is not sorted by accident. */
int send_packet(struct packet* packet) { return packet->port; }
int accept_packet(int port, int tag) { return port + tag; }
int route_packet(void) { return 0; }
int drop_packet(int reason, ...) { return reason; }
