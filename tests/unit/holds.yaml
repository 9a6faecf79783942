# Hold reasons and the cause that each must get. The cases and their labels are model-labelled: a model wrote
# them after HTCondor's source and public reports. `source` is checked where it is given.

- {cause: cannot-execute, code: 6, subcode: 2, source: "/home", reason: "Error from slot1_4@wn7.farm.test: Failed to execute '/home/kim/run' with arguments --glexec call --oom-killed: (errno=2: 'No such file or directory')"}
- {cause: cannot-execute, code: 6, subcode: 8, source: "/home", reason: "Error from slot1_4@wn7.farm.test: Failed to execute '/home/kim/run': (errno=8: 'Exec format error')"}

- {cause: cannot-open-output, code: 7, subcode: 13, source: "/data", reason: "Error from slot1_4@wn7.farm.test: Failed to open '/data/kim/j.out' as standard output: Permission denied (errno 13)"}

- {cause: credentials, code: 0, subcode: 0, reason: "Failed to get expiration time of proxy"}

- {cause: disk, code: 26, subcode: 2, source: null, reason: "SYSTEM_PERIODIC_HOLD  Disk/limit 40000000/36700160"}
- {cause: disk, code: 21, subcode: 102, source: null, reason: "Error from slot1_4@wn7.farm.test: scratch usage is greater than RequestDisk"}
- {cause: disk, code: 21, subcode: 0, source: null, reason: "Error from slot1_4@wn7.farm.test: The job wrote more to local disk than it was allocated"}
- {cause: disk, code: 26, subcode: 0, source: null, reason: "Disk usage (12 GB) exceeds the requested 10 GB. Increase request_disk and release."}
- {cause: disk, code: 26, subcode: 0, source: null, reason: "The system macro SYSTEM_PERIODIC_HOLD expression 'DiskUsage > RequestDisk' evaluated to TRUE"}
- {cause: disk, code: 34, subcode: 0, source: null, reason: "Error from slot1_4@wn7.farm.test: Job has exhausted its scratch space"}
- {cause: disk, code: 26, subcode: 0, source: null, reason: "Job's sandbox grew beyond request_disk"}
- {cause: disk, code: 26, subcode: 0, source: null, reason: "DiskUsage 9000000 KB is higher than RequestDisk 1000000 KB"}
- {cause: disk, code: 21, subcode: 0, source: null, reason: "Error from slot1_4@wn7.farm.test: Job used more scratch space than it reserved"}
- {cause: disk, code: 26, subcode: 0, source: null, reason: "The system macro SYSTEM_PERIODIC_HOLD expression 'RequestDisk < DiskUsage_RAW' evaluated to TRUE"}
- {cause: disk, code: 26, subcode: 0, source: null, reason: "disk usage is over the amount requested; please request more disk"}
- {cause: disk, code: 21, subcode: 0, source: null, reason: "Error from slot1_4@wn7.farm.test: job outgrew its disk allocation"}
- {cause: disk, code: 21, subcode: 0, source: null, reason: "Error from slot1_4@wn7.farm.test: Used 30 GB of disk with a request of 20 GB"}
- {cause: disk, code: 34, subcode: 104, source: null, reason: "Error from slot1_4@wn7.farm.test: Job has exceeded allocated disk (1.20 GB)."}

- {cause: file-denied, code: 13, subcode: 13, source: "/home", reason: "Transfer input files failure at access point ap2 while sending files to execution point slot1_4@wn7.farm.test. Details: reading from file /home/kim/in.dat: (errno 13) Permission denied"}
- {cause: file-denied, code: 12, subcode: 13, reason: "Transfer output files failure at execution point slot1_4@wn7.farm.test while sending files to access point ap2. Details: reading from file /scratch/execute/dir_9/o: (errno 13) Permission denied"}

- {cause: grid-failed, code: 0, subcode: 0, source: "ce.site.test", reason: "Error connecting to schedd ce.site.test: AUTHENTICATE:1003:Failed to authenticate with any method"}
- {cause: grid-failed, code: 0, subcode: 0, reason: "ARC job failed: LRMS error: job timed out"}
- {cause: grid-failed, code: 0, subcode: 0, reason: "Attempts to submit failed: sbatch: error: Invalid account or partition"}
- {cause: grid-failed, code: 0, subcode: 0, reason: "Job disappeared from remote schedd"}
- {cause: grid-failed, code: 0, subcode: 0, source: "ce.site.test", reason: "Error locating schedd ce.site.test"}
- {cause: grid-failed, code: 0, subcode: 0, source: "login.test", reason: "Failed to start GAHP: ssh: connect to host login.test port 22: Connection timed out"}

- {cause: grid-transient, code: 0, subcode: 0, reason: "CONDOR_JOB_SUBMIT timed out"}
- {cause: grid-transient, code: 0, subcode: 0, source: "ce.site.test", reason: "Error connecting to schedd ce.site.test: SECMAN:2003:TCP connection to daemon failed"}
- {cause: grid-transient, code: 0, subcode: 0, reason: "ARC job submission failed: 503 Service Unavailable"}
- {cause: grid-transient, code: 0, subcode: 0, reason: "BLAH_JOB_SUBMIT timed out"}
- {cause: grid-transient, code: 0, subcode: 0, reason: "ARC_JOB_STAGE_IN timed out"}
- {cause: grid-transient, code: 0, subcode: 0, reason: "Failed to contact the CE: connection refused"}
- {cause: grid-transient, code: 0, subcode: 0, reason: "Attempts to submit failed: sbatch: error: Socket timed out on send/recv operation"}
- {cause: grid-transient, code: 0, subcode: 0, reason: "ARC_JOB_NEW failed: Connection reset by peer"}

- {cause: host-fault, code: 13, subcode: 256, source: "wn7.farm.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: Failed writing body (0 != 16384): No space left on device ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: host-fault, code: 13, subcode: 28, source: "wn7.farm.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test while receiving files from access point ap2. Details: writing to file /scratch/execute/dir_9/in.dat: (errno 28) No space left on device"}
- {cause: host-fault, code: 7, subcode: 2, source: "wn7.farm.test", reason: "Error from slot1_4@wn7.farm.test: Failed to open '/data/kim/j.err' as standard error: No such file or directory (errno 2)"}
- {cause: host-fault, code: 7, subcode: 116, source: "wn7.farm.test", reason: "Error from slot1_4@wn7.farm.test: Failed to open '/data/kim/j.out' as standard output: Stale file handle (errno 116)"}
- {cause: host-fault, code: 6, subcode: 107, source: "wn7.farm.test", reason: "Error from slot1_4@wn7.farm.test: Failed to execute '/cvmfs/sw.test/bin/run': (errno=107: 'Transport endpoint is not connected')"}
- {cause: host-fault, code: 13, subcode: 30, source: "wn7.farm.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test while receiving files from access point ap2. Details: writing to file /scratch/execute/dir_9/i: (errno 30) Read-only file system"}
- {cause: host-fault, code: 13, subcode: 122, source: "wn7.farm.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test while receiving files from access point ap2. Details: writing to file /pool/execute/dir_4/i: (errno 122) Disk quota exceeded"}
- {cause: host-fault, code: 7, subcode: 2, source: "wn7.farm.test", reason: "Error from slot1_4@wn7.farm.test: Failed to open '/home/kim/permission denied/o' as standard output: No such file or directory (errno 2)"}
- {cause: host-fault, code: 6, subcode: 12, source: "wn7.farm.test", reason: "Error from slot1_4@wn7.farm.test: Failed to execute '/home/kim/x': (errno=12: 'Cannot allocate memory')"}
- {cause: host-fault, code: 6, subcode: 0, source: "wn7.farm.test", reason: "Error from slot1_4@wn7.farm.test: glexec authorization failed on the node"}

- {cause: input-failed, code: 13, subcode: 21, reason: "Transfer input files failure at access point ap2 while sending files to execution point slot1_4@wn7.farm.test. Details: reading from file download: (errno 21) Is a directory"}
- {cause: input-failed, code: 13, subcode: 0, reason: "Transfer input files failure at access point ap2 while sending files to execution point slot1_4@wn7.farm.test. Details: - Transfer of symlinks to directories is not supported."}
- {cause: input-failed, code: 13, subcode: 0, reason: ""}

- {cause: input-missing, code: 13, subcode: 2, source: "/home", reason: "Transfer input files failure at access point ap2 while sending files to execution point slot1_4@wn7.farm.test. Details: reading from file /home/kim/timeout 503 notes.txt: (errno 2) No such file or directory"}
- {cause: input-missing, code: 13, subcode: 2, source: "/home", reason: "Transfer input files failure at access point ap2 while sending files to execution point slot1_4@wn7.farm.test. Details: reading from file /home/kim/503/timeout: (errno 2) No such file or directory"}

- {cause: iwd-missing, code: 14, subcode: 2, source: "/home", reason: "Cannot access initial working directory /home/kim/stale file handle: No such file or directory"}

- {cause: memory, code: 26, subcode: 0, source: null, reason: "Your job used 5120 MB of RAM but only asked for 2048 MB"}
- {cause: memory, code: 26, subcode: 1, source: null, reason: "SYSTEM_PERIODIC_HOLD  Memory/limit 2311/2000"}
- {cause: memory, code: 26, subcode: 0, source: null, reason: "Job exceeded requested memory. Please resubmit with more."}
- {cause: memory, code: 26, subcode: 0, source: null, reason: "MemoryUsage (4096) > RequestMemory (2048)"}
- {cause: memory, code: 26, subcode: 0, source: null, reason: "RSS 3.1GB is above the 2GB that was reserved"}
- {cause: memory, code: 26, subcode: 0, source: null, reason: "Job is using more memory than it requested; see https://wiki.site.test/limits/max"}
- {cause: memory, code: 21, subcode: 0, source: null, reason: "Error from slot1_4@wn7.farm.test: Job failed to stay within its requested memory"}
- {cause: memory, code: 21, subcode: 1, source: null, reason: "Error from slot1_4@wn7.farm.test: job consumed too much memory (requested 1024, used 3000)"}
- {cause: memory, code: 21, subcode: 102, source: null, reason: "Error from slot1_4@wn7.farm.test: Memory usage too high"}
- {cause: memory, code: 21, subcode: 104, source: null, reason: "Error from slot1_4@wn7.farm.test: memory usage exceeded request_memory"}
- {cause: memory, code: 26, subcode: 0, source: null, reason: "The system macro SYSTEM_PERIODIC_HOLD expression 'MemoryUsage > RequestMemory' evaluated to TRUE"}
- {cause: memory, code: 26, subcode: 0, source: null, reason: "The system macro SYSTEM_PERIODIC_HOLD expression '( ResidentSetSize / 1024 ) > ( 1.5 * RequestMemory )' evaluated to TRUE"}
- {cause: memory, code: 34, subcode: 0, source: null, reason: "Error from slot1_4@wn7.farm.test: container was killed by the OOM killer"}
- {cause: memory, code: 34, subcode: 0, source: null, reason: "Error from slot1_4@wn7.farm.test: Job has gone over memory limit of 512 megabytes. Maximum usage seen: 511 megabytes."}
- {cause: memory, code: 26, subcode: 100, source: null, reason: "Held: resident memory 9123 MiB went past the 8192 MiB in the submit file's request_memory"}
- {cause: memory, code: 26, subcode: 0, source: null, reason: "Job used too much memory. Resubmit with a larger request_memory."}
- {cause: memory, code: 26, subcode: 0, source: null, reason: "memory limit exceeded"}
- {cause: memory, code: 26, subcode: 0, source: null, reason: "Out of memory: raise RequestMemory"}
- {cause: memory, code: 26, subcode: 0, source: null, reason: "Job 1234.0 of kim was held because its memory footprint grew larger than its allocation"}
- {cause: memory, code: 26, subcode: 0, source: null, reason: "The job's peak RSS was 2.3 times its request"}
- {cause: memory, code: 26, subcode: 0, source: null, reason: "Memory usage exceeds 120% of the requested amount"}
- {cause: memory, code: 26, subcode: 0, source: null, reason: "Policy violation. Memory limit exceeded: 4100 MB resident > 4000 MB requested."}
- {cause: memory, code: 21, subcode: 0, source: null, reason: "Error from slot1_4@wn7.farm.test: Job is using more RAM than the slot provides"}
- {cause: memory, code: 21, subcode: 0, source: null, reason: "Error from slot1_4@wn7.farm.test: Exceeded provisioned memory"}
- {cause: memory, code: 26, subcode: 0, source: null, reason: "The system macro SYSTEM_PERIODIC_HOLD expression '(JobStatus == 2) && (MemoryUsage =!= undefined) && (MemoryUsage > RequestMemory)' evaluated to TRUE"}
- {cause: memory, code: 26, subcode: 0, source: null, reason: "This job needed more memory than the 2 GB it requested"}
- {cause: memory, code: 26, subcode: 0, source: null, reason: "Memory usage of 5000 MB exceeded the request of 4000 MB by more than 10 percent"}
- {cause: memory, code: 26, subcode: 34, source: null, reason: "Job held by the pool: over requested memory"}
- {cause: memory, code: 21, subcode: 0, source: null, reason: "Error from slot1_4@wn7.farm.test: job killed: cgroup out of memory"}
- {cause: memory, code: 26, subcode: 0, source: null, reason: "Exceeded memory allocation. Ask for more with request_memory and release the job."}
- {cause: memory, code: 26, subcode: 0, source: null, reason: "Job used 6 GB memory, which is more than the 4 GB requested. Please request more memory."}
- {cause: memory, code: 26, subcode: 0, source: null, reason: "ImageSize exceeded RequestMemory"}
- {cause: memory, code: 21, subcode: 0, source: null, reason: "Error from slot1_4@wn7.farm.test: Memory used (3000 MB) is larger than slot memory (2048 MB)"}
- {cause: memory, code: 34, subcode: 102, source: null, reason: "Error from slot1_4@wn7.farm.test: Job has gone over cgroup memory limit of 900 megabytes. Last measured usage: 404 megabytes."}
- {cause: memory, code: 3, subcode: 34, source: null, reason: "Killed by signal 9"}
- {cause: memory, code: 6, subcode: 666670, source: null, reason: ""}
- {cause: memory, code: 21, subcode: 102, source: null, reason: ""}

- {cause: out-of-resources, code: 34, subcode: 0, reason: ""}

- {cause: output-destination, code: 12, subcode: 2, source: "/home", reason: "Transfer output files failure at access point ap2 while receiving files from execution point slot1_4@wn7.farm.test. Details: writing to file /home/kim/gone/out.root: (errno 2) No such file or directory"}
- {cause: output-destination, code: 12, subcode: 2, source: "/home", reason: "Transfer output files failure at access point ap2 while receiving files from execution point slot1_4@wn7.farm.test. Details: writing to file /home/kim/gone/_condor_stdout: (errno 2) No such file or directory"}
- {cause: output-destination, code: 12, subcode: 2, source: "/home", reason: "Error from slot1_4@wn7.farm.test: STARTER at 10.0.0.7 failed to send file(s) to <10.0.0.1:9618>; SHADOW at 10.0.0.1 failed to write to file /home/kim/no/o: (errno 2) No such file or directory"}
- {cause: output-destination, code: 12, subcode: 2, source: "/home", reason: "Transfer output files failure at access point ap2 while receiving files from execution point slot1_4@wn7.farm.test. Details: SHADOW at 10.0.0.1 failed to create directory /home/kim/a/b: No such file or directory (errno 2)"}

- {cause: output-failed, code: 12, subcode: 256, source: "data.lab.test", reason: "Transfer output files failure at execution point slot1_4@wn7.farm.test using protocol davs. Details: something odd ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: output-failed, code: 12, subcode: 2, reason: ""}

- {cause: output-missing, code: 12, subcode: 2, source: null, reason: "Transfer output files failure at execution point slot1_4@wn7.farm.test while sending files to access point ap2. Details: 1 total failures: first failure: reading from file /scratch/execute/dir_9/out.root: (errno 2) No such file or directory"}
- {cause: output-missing, code: 13, subcode: 2, source: null, reason: "Error from slot1_4@wn7.farm.test: STARTER at 10.0.0.7 failed to send file(s) to <10.0.0.1:9618>: error reading from /scratch/execute/dir_9/timeout.log: (errno 2) No such file or directory; SHADOW failed to receive file(s) from <10.0.0.7:4031>"}
- {cause: output-missing, code: 12, subcode: 256, source: null, reason: "Transfer output files failure at execution point slot1_4@wn7.farm.test using protocol davs. Details: could not open local file /scratch/execute/dir_9/out.root, error 2 (No such file or directory) ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: output-missing, code: 12, subcode: 2, source: null, reason: "Transfer output files failure at execution point slot1_4@wn7.farm.test while sending files to access point ap2. Details: declared output result.h5 was never written by the job"}
- {cause: output-missing, code: 12, subcode: 256, source: null, reason: "Transfer output files failure at execution point slot1_4@wn7.farm.test using protocol davs. Details: failed to stat local file: stat /srv/result.h5: no such file or directory ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: output-missing, code: 12, subcode: 2, source: null, reason: "Transfer output files failure at execution point slot1_4@wn7.farm.test while sending files to access point ap2. Details: reading from file /pool/execute/dir_4/my_condor_stdout: (errno 2) No such file or directory"}
- {cause: output-missing, code: 12, subcode: 2, source: null, reason: "Transfer output files failure at execution point slot1_4@wn7.farm.test while sending files to access point ap2. Details: reading from file /pool/execute/dir_4/_condor_stdout.bak: (errno 2) No such file or directory"}
- {cause: output-missing, code: 12, subcode: 2, source: null, reason: "Transfer output files failure at execution point slot1_4@wn7.farm.test while sending files to access point ap2. Details: reading from file /pool/execute/dir_4/connection reset.txt: (errno 2) No such file or directory"}
- {cause: output-missing, code: 12, subcode: 2, source: null, reason: "Transfer output files failure at execution point slot1_4@wn7.farm.test while sending files to access point ap2. Details: could not find the output file result.dat"}

- {cause: output-transient, code: 12, subcode: 2, source: "wn7.farm.test", reason: "Transfer output files failure at execution point slot1_4@wn7.farm.test while sending files to access point ap2. Details: reading from file /scratch/execute/dir_9/_condor_stderr: (errno 2) No such file or directory"}
- {cause: output-transient, code: 12, subcode: 256, source: "data.lab.test", reason: "Transfer output files failure at execution point slot1_4@wn7.farm.test using protocol davs. Details: The requested URL returned error: 503 ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: output-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Error from slot1_4@wn7.farm.test: STARTER at 10.0.0.7 failed to send file(s) to <10.0.0.1:9618>: FILETRANSFER:1:non-zero exit (1) from /usr/libexec/condor/curl_plugin. Error: Connection timed out (https://data.lab.test/o)"}
- {cause: output-transient, code: 12, subcode: 256, source: "data.lab.test", reason: "Transfer output files failure at execution point slot1_4@wn7.farm.test using protocol davs. Details: Send failure: Broken pipe ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: output-transient, code: 12, subcode: 256, source: "data.lab.test", reason: "Transfer output files failure at execution point slot1_4@wn7.farm.test using protocol davs. Details: Operation timed out after 300000 milliseconds with 0 bytes received ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: output-transient, code: 12, subcode: 104, source: "wn7.farm.test", reason: "Transfer output files failure at execution point slot1_4@wn7.farm.test while sending files to access point ap2. Details: Connection reset by peer"}

- {cause: owner-policy, code: 3, subcode: 0, reason: "Job exceeded requested memory"}

- {cause: plugin-broken, code: 13, subcode: 11, source: "wn7.farm.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test while receiving files from access point ap2. Details: FILETRANSFER:1:exit by signal 11 from /usr/libexec/condor/box_plugin.py. |Error: ( URL file = box://a/b )|"}
- {cause: plugin-broken, code: 13, subcode: 0, source: "wn7.farm.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test while receiving files from access point ap2. Details: file transfer plugin /srv/my_plugin exited (exit code 0), no valid classads in output file /srv/.my_plugin.out"}
- {cause: plugin-broken, code: 13, subcode: 256, source: "wn7.farm.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test while receiving files from access point ap2. Details: transfer plugin my_plugin terminated abnormally while fetching https://data.lab.test/a"}
- {cause: plugin-broken, code: 13, subcode: 256, source: "wn7.farm.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test while receiving files from access point ap2. Details: File transfer plugin gave no answer for https://data.lab.test/a"}
- {cause: plugin-broken, code: 13, subcode: 256, source: "n3.uni.test", reason: "Transfer input files failure at execution point slot1_2@glidein_77_1@n3.uni.test using protocol osdf. Details: Pelican Client Error: panic: runtime error: invalid memory address or nil pointer dereference (Version: 7.20.1; Site: Memory-Timeout-CE) ( URL file = osdf:///proj/kim/x.bin )|"}
- {cause: plugin-broken, code: 13, subcode: 256, source: "wn7.farm.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: rclone is not installed ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: plugin-broken, code: 13, subcode: 256, source: "wn7.farm.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: KeyError: 'Url' ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: plugin-broken, code: 13, subcode: 256, source: "wn7.farm.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test while receiving files from access point ap2. Details: FILETRANSFER:1:non-zero exit (1) from /srv/my_plugin. |Error:  ( URL file = my://a/b )|"}
- {cause: plugin-broken, code: 13, subcode: 256, source: "wn7.farm.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test while receiving files from access point ap2. Details: File transfer plugin /srv/p failed unexpectedly with exit code 2, did not report a TransferError message."}
- {cause: plugin-broken, code: 13, subcode: 0, source: "wn7.farm.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test while receiving files from access point ap2. Details: plugin /srv/p exited without producing a result"}
- {cause: plugin-broken, code: 13, subcode: -1004, reason: ""}

- {cause: remote-certificate, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: SSL certificate problem: certificate has expired ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-certificate, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: SSL: no alternative certificate subject name matches ( URL file = https://data.lab.test/set/a.tar )|"}

- {cause: remote-denied, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: server said HTTP/1.1 403 and closed the connection ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-denied, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: Run: [FATAL] Auth failed: No protocols left to try ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-denied, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: bearer token is not valid for this path ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-denied, code: 13, subcode: 256, source: "c1.test:8443", reason: "Transfer input files failure at execution point slot1_2@glidein_77_1@n3.uni.test using protocol osdf. Details: Pelican Client Error: failed download from c1.test:8443: server returned 403 Forbidden; connection closed (Version: 7.20.1; Site: Memory-Timeout-CE) ( URL file = osdf:///proj/kim/x.bin )|"}
- {cause: remote-denied, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: HTTP Error 401: Unauthorized ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-denied, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: this account has been suspended ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-denied, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: download failed with HTTP 403 after connection retry ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-denied, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: Access to this resource is restricted ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-denied, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: Request has expired ( URL file = https://data.lab.test/set/a.tar )|"}

- {cause: remote-full, code: 12, subcode: 256, source: "data.lab.test", reason: "Transfer output files failure at execution point slot1_4@wn7.farm.test using protocol davs. Details: The requested URL returned error: 507 ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-full, code: 12, subcode: 256, source: "data.lab.test", reason: "Transfer output files failure at execution point slot1_4@wn7.farm.test using protocol davs. Details: user quota exceeded, try again later ( URL file = https://data.lab.test/set/a.tar )|"}

- {cause: remote-missing, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: The requested URL returned error: 410 ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-missing, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: <Error><Code>NoSuchKey</Code><Key>a.tar</Key></Error> ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-missing, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: Run: [ERROR] Server responded with an error: [3011] No servers are available to read the file. ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-missing, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: Specification.FileNotFound Error: Error code 5011: object is absent ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-missing, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: Attempt #2: from c2.test:8443: timeout waiting for response; Attempt #1: from c1.test:8443: server returned 404 ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-missing, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: the object you asked for is missing ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-missing, code: 13, subcode: 256, source: "/data", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: Couldn't open file /data/in/a.tar ( URL file = file:///data/in/a.tar )|"}
- {cause: remote-missing, code: 12, subcode: 256, source: "data.lab.test", reason: "Transfer output files failure at execution point slot1_4@wn7.farm.test using protocol davs. Details: The requested URL returned error: 404 ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-missing, code: 13, subcode: 256, source: "osdf:///proj", reason: "Transfer input files failure at execution point slot1_2@glidein_77_1@n3.uni.test using protocol osdf. Details: Pelican Client Error: failed to find or generate a token as required for osdf:///proj/kim/x.bin (Version: 7.20.1; Site: Memory-Timeout-CE) ( URL file = osdf:///proj/kim/x.bin )|"}
- {cause: remote-missing, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: status=404 ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-missing, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: The specified bucket does not exist ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-missing, code: 12, subcode: 256, source: "data.lab.test", reason: "Error from slot1_4@wn7.farm.test: FILETRANSFER:1:non-zero exit (1) from /usr/libexec/condor/curl_plugin. Error: The requested URL returned error: 404 Not Found (http://data.lab.test/a)"}
- {cause: remote-missing, code: 12, subcode: 256, source: "data.lab.test", reason: "Transfer output files failure at execution point slot1_4@wn7.farm.test using protocol davs. Details: Server responded with an error: [3011] No such file or directory ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-missing, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: server replied with 404 ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-missing, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: Unexpected status code 404 while fetching, giving up after timeout ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-missing, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: file could not be located on any replica ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-missing, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: 404 ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-missing, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: wget: server returned error: HTTP/1.1 404 File Unavailable ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-missing, code: 12, subcode: 256, source: "data.lab.test", reason: "Transfer output files failure at execution point slot1_4@wn7.farm.test using protocol davs. Details: remote directory /a/b does not exist ( URL file = https://data.lab.test/set/a.tar )|"}

- {cause: remote-refused, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: URL rejected: Bad hostname ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-refused, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: Maximum (50) redirects followed ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-refused, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: Protocol \"htps\" not supported or disabled in libcurl ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: remote-refused, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: RETR response: 550 ( URL file = https://data.lab.test/set/a.tar )|"}

- {cause: resource-policy, code: 26, subcode: 0, reason: "Job in status 2 put on hold by SYSTEM_PERIODIC_HOLD due to memory usage 4882812."}
- {cause: resource-policy, code: 26, subcode: 0, reason: "Jobs may not use over 16 GB of memory on this cluster"}
- {cause: resource-policy, code: 21, subcode: 0, reason: "Error from slot1_4@wn7.farm.test: Disk usage over the hard limit of 100 GB"}
- {cause: resource-policy, code: 26, subcode: 0, reason: "Job requested 64 GB of memory and used less than 10% of it"}
- {cause: resource-policy, code: 21, subcode: 0, reason: "Error from slot1_4@wn7.farm.test: GPU memory usage exceeded the request"}
- {cause: resource-policy, code: 26, subcode: 0, reason: "Job exceeded its memory, disk or time request"}
- {cause: resource-policy, code: 26, subcode: 0, reason: "Job restarted too often (requested memory: 2048, usage: 100)"}
- {cause: resource-policy, code: 26, subcode: 0, reason: "Wall time exceeded the request (memory used 300 of 2048 MB)"}
- {cause: resource-policy, code: 21, subcode: 0, reason: "Error from slot1_4@wn7.farm.test: Job exceeded the memory limit set by site policy (8 GB)"}
- {cause: resource-policy, code: 21, subcode: 0, reason: "Error from slot1_4@wn7.farm.test: no job may use more than 50 GB of disk"}
- {cause: resource-policy, code: 26, subcode: 0, reason: "Memory request too high for the short queue"}
- {cause: resource-policy, code: 26, subcode: 0, reason: "request_memory must be specified"}
- {cause: resource-policy, code: 26, subcode: 0, reason: "Job asked for more disk than this pool permits"}
- {cause: resource-policy, code: 26, subcode: 0, reason: "Requested memory exceeds what any worker can provide"}
- {cause: resource-policy, code: 26, subcode: 0, reason: "Total memory requested by your running jobs is over your allocation"}
- {cause: resource-policy, code: 26, subcode: 0, reason: "Job exceeded 3 restarts; last memory request was 4096"}
- {cause: resource-policy, code: 21, subcode: 0, reason: "Error from slot1_4@wn7.farm.test: The machine is running out of memory"}
- {cause: resource-policy, code: 21, subcode: 0, reason: "Error from slot1_4@wn7.farm.test: Low disk space on the execute node, below 1 GB"}
- {cause: resource-policy, code: 21, subcode: 0, reason: "Error from slot1_4@wn7.farm.test: Glidein disk limit of 20 GB exceeded"}
- {cause: resource-policy, code: 21, subcode: 0, reason: "Error from slot1_4@wn7.farm.test: Jobs are limited to 4 GB of memory; this one used more than that"}
- {cause: resource-policy, code: 26, subcode: 0, reason: "Your disk allocation on /staging is exhausted"}
- {cause: resource-policy, code: 26, subcode: 0, reason: "Job held: memory over-requested by a factor of 10"}
- {cause: resource-policy, code: 26, subcode: 0, reason: "Job memory-test exceeded its requested time"}
- {cause: resource-policy, code: 21, subcode: 0, reason: "Error from slot1_4@wn7.farm.test: Shared memory segment limit exceeded"}
- {cause: resource-policy, code: 26, subcode: 0, reason: "Held by the admins while the disk server is over capacity"}

- {cause: run-time, code: 26, subcode: 8, reason: "SYSTEM_PERIODIC_HOLD  Run Time/limit 28900/28800"}
- {cause: run-time, code: 21, subcode: 102, reason: "Error from slot1_4@wn7.farm.test: Job ran for more than 72 hours"}
- {cause: run-time, code: 26, subcode: 0, reason: "Job exceeded the 'memory' queue's run time"}
- {cause: run-time, code: 26, subcode: 0, reason: "Job exceeded requested runtime"}

- {cause: site-cap, code: 26, subcode: 0, reason: "Memory use above the 32GB site maximum"}
- {cause: site-cap, code: 26, subcode: 0, reason: "RequestMemory of 900000 MB is larger than any machine offers"}
- {cause: site-cap, code: 26, subcode: 0, reason: "User is over their home disk quota"}
- {cause: site-cap, code: 21, subcode: 102, reason: "Error from slot1_4@wn7.farm.test: Memory usage over 2500 MB is not allowed for opportunistic jobs"}
- {cause: site-cap, code: 26, subcode: 0, reason: "Memory usage exceeded 64 GB, the most that can be requested"}
- {cause: site-cap, code: 26, subcode: 0, reason: "Memory usage over 16 GB: raising request_memory will not help"}

- {cause: site-policy, code: 26, subcode: 0, reason: "The system macro SYSTEM_PERIODIC_HOLD expression 'MemoryUsage > 8000' evaluated to TRUE"}
- {cause: site-policy, code: 26, subcode: 0, reason: "The system macro SYSTEM_PERIODIC_HOLD expression 'MemoryUsage > RequestMemory || NumJobStarts > 5' evaluated to TRUE"}
- {cause: site-policy, code: 26, subcode: 0, reason: "The system macro SYSTEM_PERIODIC_HOLD expression 'MemoryUsage < RequestMemory / 10' evaluated to TRUE"}
- {cause: site-policy, code: 26, subcode: 0, reason: "CPU usage exceeded request_cpus"}
- {cause: site-policy, code: 26, subcode: 0, reason: "The system macro SYSTEM_PERIODIC_HOLD expression 'MemoryUsage > RequestMemory && Owner == \"kim\"' evaluated to TRUE"}
- {cause: site-policy, code: 26, subcode: 0, reason: "The system macro SYSTEM_PERIODIC_HOLD expression 'RequestMemory > MemoryUsage * 4' evaluated to TRUE"}

- {cause: storage-full, code: 12, subcode: 28, source: "/home", reason: "Transfer output files failure at access point ap2 while receiving files from execution point slot1_4@wn7.farm.test. Details: writing to file /home/kim/out.root: (errno 28) No space left on device"}
- {cause: storage-full, code: 12, subcode: 28, source: "/home", reason: "Error from slot1_4@wn7.farm.test: STARTER at 10.0.0.7 failed to send file(s) to <10.0.0.1:9618>; SHADOW at 10.0.0.1 failed to write to file /home/kim/o: (errno 28) No space left on device"}

- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: The requested URL returned error: 502 ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: The requested URL returned error: 429 ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: Failed to connect to data.lab.test port 443 after 404 ms: Couldn't connect to server ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: transfer closed with 403 bytes remaining to read ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: Operation too slow. Less than 1024 bytes/sec transferred the last 30 seconds ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: OpenSSL SSL_read: SSL_ERROR_SYSCALL, errno 104 ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: Aborted due to lack of progress ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: HTTP/2 stream 1 was not closed cleanly: INTERNAL_ERROR (err 2) ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: An error occurred (SlowDown) when calling the GetObject operation: Please reduce your request rate. ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: An error occurred (InternalError) when calling the GetObject operation (reached max retries: 4) ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: Run: [ERROR] Operation expired: (source) ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: Transfer.SlowTransfer Error: Error code 6002: cancelled transfer, too slow; detected speed=12.0 KB/s ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: No route to host ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 116, source: "/nfs", reason: "Transfer input files failure at access point ap2 while sending files to execution point slot1_4@wn7.farm.test. Details: reading from file /nfs/kim/in.dat: (errno 116) Stale file handle"}
- {cause: transfer-transient, code: 13, subcode: 0, source: "wn7.farm.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test while receiving files from access point ap2. Details: Connection to the access point was lost during the transfer"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "osdf:///proj", reason: "Transfer input files failure at execution point slot1_2@glidein_77_1@n3.uni.test using protocol osdf. Details: Pelican Client Error: Contact.Director Error: Error code 3001: failed to query director: 502 (Version: 7.20.1; Site: Memory-Timeout-CE) ( URL file = osdf:///proj/kim/x.bin )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "c1.test:8443", reason: "Transfer input files failure at execution point slot1_2@glidein_77_1@n3.uni.test using protocol osdf. Details: Pelican Client Error: Attempt #3: from c1.test:8443: read tcp 10.0.0.2:404->10.0.0.9:8443: use of closed network connection (Version: 7.20.1; Site: Memory-Timeout-CE) ( URL file = osdf:///proj/kim/x.bin )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "osdf:///proj", reason: "Transfer input files failure at execution point slot1_2@glidein_77_1@n3.uni.test using protocol osdf. Details: Pelican Client Error: net/http: TLS handshake timeout (Version: 7.20.1; Site: Memory-Timeout-CE) ( URL file = osdf:///proj/kim/x.bin )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "osdf:///proj", reason: "Transfer input files failure at execution point slot1_2@glidein_77_1@n3.uni.test using protocol osdf. Details: Pelican Client Error: no progress was made in the last 1m40s (Version: 7.20.1; Site: Memory-Timeout-CE) ( URL file = osdf:///proj/kim/x.bin )|"}
- {cause: transfer-transient, code: 13, subcode: 2816, source: "osdf:///proj", reason: "Transfer input files failure at execution point slot1_2@glidein_77_1@n3.uni.test using protocol osdf. Details: Pelican Client Error: an unusual condition arose (Version: 7.20.1; Site: Memory-Timeout-CE) ( URL file = osdf:///proj/kim/x.bin )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: Received HTTP code 503 from proxy after CONNECT ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: Could not resolve proxy: squid ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: Server returned nothing (no headers, no data) ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: 500 Server Error: Oops for url: https://data.lab.test/404/a ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: HTTPSConnectionPool(host='data.lab.test', port=443): Max retries exceeded with url: /a (Caused by NewConnectionError('Failed to establish a new connection: [Errno 111] Connection refused')) ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: The server is overloaded, come back in a while ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: remote end closed connection without response ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: gfal-copy error: 70 (Communication error on send) - the network dropped ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 12, subcode: 256, source: "data.lab.test", reason: "Error from slot1_4@wn7.farm.test: FILETRANSFER:1:non-zero exit (1) from /usr/libexec/condor/curl_plugin. Error: The requested URL returned error: 503 (http://data.lab.test/a)|FILETRANSFER:1:Failed to execute /usr/libexec/condor/box_plugin.py, ignoring"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: Resolving timed out after 10000 milliseconds ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: upstream connect error or disconnect/reset before headers ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: HTTP response code said error: 504 ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: the server is restarting ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: Name or service not known ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: Host is unreachable ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: 503 ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-transient, code: 13, subcode: 110, source: "wn7.farm.test", reason: "Transfer input files failure at access point ap2 while sending files to execution point slot1_4@wn7.farm.test. Details: sending file /home/kim/i: Connection timed out"}
- {cause: transfer-transient, code: 13, subcode: 62, reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test while receiving files from access point ap2. Details: plugin hung"}

- {cause: transfer-unclassified, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: the frobnicator returned an odd thing ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-unclassified, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: checksum differs from the one the server reported ( URL file = https://data.lab.test/set/a.tar )|"}
- {cause: transfer-unclassified, code: 13, subcode: 256, source: "osdf:///proj", reason: "Transfer input files failure at execution point slot1_2@glidein_77_1@n3.uni.test using protocol osdf. Details: Pelican Client Error: an unusual condition arose (Version: 7.20.1; Site: Memory-Timeout-CE) ( URL file = osdf:///proj/kim/x.bin )|"}
- {cause: transfer-unclassified, code: 13, subcode: 256, source: "data.lab.test", reason: "Transfer input files failure at execution point slot1_4@wn7.farm.test using protocol https. Details: error 17 in decoder ( URL file = https://data.lab.test/set/a.tar )|"}

- {cause: unknown, code: 0, subcode: 0, reason: "Resource was down for too long."}
