"""A campus pool for the idle benchmark: cluster nodes, GPU nodes, desktops and glideins, and a mixed queue."""

import random
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from sandbox.pool import OTHER_OWNER, OWNER, POOL_ACCOUNT, Pool, wait_for

JOBS, SHAPES, SLOTS = 10_000, 200, 5_000

# Made-up slots cannot be claimed, so a negotiator would only compete with the contenders for the CPU.
CONFIG = "DAEMON_LIST = MASTER COLLECTOR SCHEDD\nCLASSAD_LIFETIME = 86400\nSCHEDD_INTERVAL = 300"
ADVERTISE = """
import sys, classad2, htcondor2
htcondor2.Collector().advertise([classad2.ClassAd(line) for line in sys.stdin], "UPDATE_STARTD_AD")
"""
GROUPS = ["physics", "chemistry", "biology", "cs", "math", "guests"]
SITES = [f"site{number}" for number in range(20)]
FITS = (
    "MY.Cpus > 0 && TARGET.RequestCpus <= MY.Cpus && MY.Memory > 0 && TARGET.RequestMemory <= MY.Memory && "
    "MY.Disk > 0 && TARGET.RequestDisk <= MY.Disk && "
    "(TARGET.RequestGPUs =?= undefined || MY.GPUs >= TARGET.RequestGPUs)"
)
START = {
    "node": 'NodeIsHealthy && TARGET.Project =!= "guests" && (OwnerGroup is undefined || Project == OwnerGroup)',
    "gpu": "NodeIsHealthy && TARGET.RequestGPUs > 0",
    "desktop": 'KeyboardIdle > 15 * 60 && (LoadAvg - CondorLoadAvg <= 0.3 || State != "Unclaimed" && State != "Owner")',
    "glidein": "TARGET.WantGlidein =?= true && time() + (TARGET.MaxRuntime ?: 3600) < GLIDEIN_ToRetire",
}


def slot(chance: random.Random, number: int) -> str:
    kind = chance.choices(list(START), [60, 5, 20, 15])[0]
    cpus = chance.choice([1, 2, 4] if kind == "desktop" else [8, 16, 32, 64])
    memory, disk = cpus * chance.choice([2000, 4000, 8000]) - chance.randrange(200), chance.randrange(10**7, 10**9)
    left = 1 if kind == "desktop" else chance.choice([0, 0, 0, 0.125, 0.25])
    gpus = [f"GPUs_GPU_{chance.getrandbits(32):08x}" for _ in range(4 if kind == "gpu" else 0)]
    device = f"[Capability = {chance.choice([7.0, 7.5, 8.0, 8.6])}; GlobalMemoryMb = {chance.choice([16000, 40000])}]"
    strings = {
        "MyType": "Machine",
        "Name": f"slot1@{kind}{number}",
        "Machine": f"{kind}{number}",
        "Kind": kind,
        "MyAddress": "<127.0.0.1:9>",
        "Arch": chance.choices(["X86_64", "aarch64"], [9, 1])[0],
        "OpSys": "LINUX",
        "Site": chance.choice(SITES),
        "FileSystemDomain": "campus",
        "Activity": "Idle",
        "State": "Claimed" if kind == "desktop" and chance.random() < 0.6 else "Unclaimed",
        "CondorVersion": f"$CondorVersion: {chance.choice(['23.0.9', '24.0.6', '25.14.1'])} 2026-01-01 $",
        "MachineResources": "Cpus Memory Disk Swap GPUs",
        **({"OwnerGroup": chance.choice(GROUPS[:-1])} if kind == "node" and chance.random() < 0.4 else {}),
        **({"AssignedGPUs": ",".join(name.removeprefix("GPUs_").replace("_", "-") for name in gpus)} if gpus else {}),
    }
    values = {
        "Cpus": int(cpus * left),
        "Memory": int(memory * (left or 0.05)),
        "Disk": int(disk * (left or 0.5)),
        "TotalSlotCpus": cpus,
        "TotalSlotMemory": memory,
        "TotalSlotDisk": disk,
        "TotalSlotGPUs": len(gpus),
        "GPUs": len(gpus[:1]),
        "AvailableGPUs": "{" + ",".join(gpus[:1]) + "}",
        **dict.fromkeys(gpus, device),
        "PartitionableSlot": kind != "desktop",
        "HasFileTransfer": True,
        "HasSingularity": chance.random() < 0.7,
        "OpSysMajorVer": chance.choice([8, 9, 9, 10]),
        "NodeIsHealthy": chance.random() < 0.97,
        "KeyboardIdle": chance.randrange(800),
        "LoadAvg": round(chance.random(), 2),
        "CondorLoadAvg": 0.0,
        **({"GLIDEIN_ToRetire": int(time.time()) + chance.randrange(86400)} if kind == "glidein" else {}),
        "EnteredCurrentState": int(time.time()) - chance.randrange(86400),
        "Rank": 0,
        "CurrentRank": 0,
        "Start": START[kind],
        "WithinResourceLimits": FITS,
        "Requirements": "START && WithinResourceLimits",
        **{f"Statistic{index}": chance.randrange(10**6) for index in range(60)},  # a real slot has hundreds
    }
    quoted = {name: f'"{text}"' for name, text in strings.items()}
    return "[" + "; ".join(f"{name} = {text}" for name, text in (quoted | values).items()) + "]"


def shape(chance: random.Random, slots: int) -> str:
    ordinary = [
        "requirements = true",
        "requirements = TARGET.HasSingularity && TARGET.OpSysMajorVer >= 9",
        f'requirements = TARGET.Machine != "node{chance.randrange(slots)}"',
        f'requirements = stringListMember(TARGET.Site, "{",".join(chance.sample(SITES, 3))}")',
        f"+WantGlidein = true\n+MaxRuntime = {chance.randrange(1, 20) * 3600}",
        "request_gpus = 1\nrequire_gpus = Capability >= 8.0",
    ]
    stuck = [
        f"request_memory = {chance.randrange(600, 900)}GB",
        f'requirements = TARGET.Site == "{chance.choice(SITES)} "',
        'requirements = TARGET.Kind == "desktop" && TARGET.GPUs > 0',
        'requirements = TARGET.Kind == "desktop"\nrequest_cpus = 1\nrequest_memory = 1500',
        "request_gpus = 1\nrequire_gpus = Capability >= 9.0",
        "request_cpus = 48",
    ]
    return (
        f'executable = /bin/true\n+Project = "{chance.choice(GROUPS)}"\n'
        f"request_cpus = {chance.choice([1, 1, 2, 4, 8])}\n"
        f"request_memory = {chance.randrange(1, 64) * 512}\nrequest_disk = {chance.randrange(1, 200) * 100}MB\n"
        + chance.choice(stuck if chance.random() < 0.4 else ordinary)
    )


@contextmanager
def crowded_pool(chance: random.Random, shapes: int, slots: int) -> Iterator[tuple[Pool, list[str]]]:
    """The pool, and the id of one job of each shape."""
    with Pool(25, CONFIG) as pool:
        owners = [chance.choice([OWNER, OTHER_OWNER]) for _ in range(shapes)]
        clusters = [pool.submit(f"{shape(chance, slots)}\nqueue {JOBS // shapes}", owner) for owner in owners]
        ads = "\n".join(slot(chance, number) for number in range(slots))
        environment = pool.env | pool.token_env(POOL_ACCOUNT)
        subprocess.run([sys.executable, "-c", ADVERTISE], input=ads, text=True, env=environment, check=True)
        wait_for(lambda: len(pool.run("condor_status", "-af", "Name").split()) == slots, "the slots to arrive")
        yield pool, [f"{cluster}.0" for cluster in clusters]
