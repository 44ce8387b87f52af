/* A BPF program that reads a kernel's structs through CO-RE. */
#include "vmlinux.h"

#ifndef __VMLINUX_H__
#error "libbpf's own headers look for this guard"
#endif

__attribute__((section("tp_btf/sched_switch"))) int probe(struct task_struct** tasks) {
  const struct task_struct* task = tasks[1];
  const bool is_leader = task->pid == task->tgid;
  if (!is_leader || task->in_execve)
    return false;
  return task->comm[3] + task->mm->mm_users.counter + (int)task->se.vruntime + PIDTYPE_PID;
}
