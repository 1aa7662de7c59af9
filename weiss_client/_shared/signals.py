"""The signals with which schedulers and terminals address every process of a job."""

import signal

#: These ask a process to end. A private daemon leaves it to its trainer to decide what they mean.
ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
#: These warn of preemption or of a limit, and by default they kill. Every daemon ignores them.
WARNINGS = (signal.SIGUSR1, signal.SIGUSR2, signal.SIGXCPU, signal.SIGALRM)
