"""Runs a server program for each connection to a socket, in a fork, so that no case waits for Python to start.

The first line of a connection is JSON: `program`, `arguments`, `command`, and the file for its standard error.
"""
import json
import os
import resource
import signal
import socket
import sys
import traceback

MEMORY_BYTES, CPU_SECONDS = 512 << 20, 10


def out_of_time(*_):
    os.write(2, b'Traceback: it never ended\n')
    os._exit(1)


def run(connection, programs):
    line = b''
    while not line.endswith(b'\n'):
        line += connection.recv(1) or os._exit(0)
    case = json.loads(line)
    os.dup2(os.open(case['stderr'], os.O_WRONLY | os.O_APPEND), 2)
    os.dup2(connection.fileno(), 0)
    os.dup2(connection.fileno(), 1)
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    signal.signal(signal.SIGPROF, out_of_time)
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    sys.stdin = open(0)
    sys.argv[1:], os.environ['SSH_ORIGINAL_COMMAND'] = case['arguments'], case['command']
    try:
        try:
            exec(programs[case['program']], {'__name__': '__main__'})
        finally:
            sys.stdout.flush()
    except SystemExit as leaving:
        if isinstance(leaving.code, str):
            print(leaving.code, file=sys.stderr)
    except (BrokenPipeError, ConnectionResetError):  # a socket's ways of saying that the client has gone
        pass
    except BaseException:
        traceback.print_exc(-3)
    os._exit(0)


def main():
    programs = {name: compile(source, name, 'exec') for name, source in json.load(sys.stdin).items()}
    for program in programs.values():
        exec(program, {'__name__': 'imports'})
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(sys.argv[1])
    listener.listen()
    print('listening', flush=True)
    while True:
        with listener.accept()[0] as connection:
            if os.fork() == 0:
                run(connection, programs)


main()
