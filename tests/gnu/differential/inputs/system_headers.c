/* The C library's types: enough of them that the linker compresses the dict. */

#include <dirent.h>
#include <netdb.h>
#include <netinet/ip.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <regex.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <termios.h>
#include <time.h>
#include <ucontext.h>

struct everything {
  DIR* directory;
  struct dirent entry;
  struct addrinfo address;
  struct sockaddr_in6 socket;
  struct ip ip;
  struct tcphdr tcp;
  struct tcp_info tcp_info;
  pthread_mutex_t mutex;
  pthread_cond_t condition;
  regex_t pattern;
  struct sigaction action;
  FILE file;
  struct rusage usage;
  struct stat status;
  struct termios terminal;
  struct tm time;
  ucontext_t context;
} everything;
