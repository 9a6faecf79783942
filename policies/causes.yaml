# Why a job is held. Rows are tried in order and the first match wins; no match is `unknown`.
# A site's own rows, under `causes:` in its policy, have the same keys and are tried first.
#
# A row needs its `code`, `subcode`, `reason` and `also`, and none of its `unless`. A list means any of.
# A site's patterns see the whole hold reason. The ones here see it as healer has prepared it:
#   - Paths, URLs, hosts, arguments, quotations and figures other than an HTTP status read `_`.
#   - `<url>` is added if there was a URL, and the starter's own _condor_stdout reads `stdio-file`.
#   - A quoted expression that only tests usage against the request reads "memory usage exceeded the request".
#   - Code 12 is output and 13 is input, whichever version wrote it. Codes past 1000 read 1000.

# Ways to say one thing, which the rows below refer to by name.
wordings:
  - &memory '\b(mem|memory|ram|rss|oom|resident ?set\w*|request_?memory|memory_?usage)\b'
  - &disk '\b(disk|scratch|sandbox|request_?disk|disk_?usage)\b'
  - &time '\b(run ?time|wall[ -]?(time|clock)|time.limit|duration|(too|how) long|hours|days|lifetime)\b'
  - &overrun
    - 'exceed|(stay|keep|fit) (with)?in|(times|twice|double) (its|the|your|what)|\b(over|above|beyond|past)\b'
    - '(more|higher|greater|larger|bigger)\b.{0,30} than|>|too (much|high|large|small|low)|out.?gr[eo]w|overr[au]n|overus|surpass'
    - 'violat|exhaust|reached|\bhit\b|out.of.(memory|disk|scratch)|\boom|/limit|not enough|insufficient'
    - '(request\w*|asked).{0,30}\bused?\b|\bused?\b.{0,40}(request|asked)'
  - &past-the-request  # the request must be what was passed, in one clause: a mere mention of it proves nothing
    - '(exceed|\b(over|above|beyond|past|than|within|times|twice|double|hit)\b|>|excessive|out.?gr[eo]w|overr[au]n|surpass|violat|exhaust|reached)[^;,.]{0,45}(request|asked|allo[ct]|provision|reserv|assigned|claimed|granted|declared|cgroup|\bslot|\b(its|your) (\w+ )?(mem|disk|scratch|limit))'
    - '(request|allo[ct]|provision|reserv|assigned|cgroup|\bslot)[^;,.]{0,30}\b(exceeded|exhausted|overrun|used up)\b'
    - '\b(used?|usage|using|consumed)\b[^;.]{0,40}\bbut\b[^;.]{0,15}(request|asked)'
    - 'too (much|high|large)[^;.]{0,40}(request|asked)|(request|alloc)[^;,.]{0,30}too (small|low)'
    - '(request|asked)[^;.]{0,30}\bbut (\w+ )?used?\b|\boom|out.of.(memory|disk|scratch)'
    - '(raise|increase|larger|higher|bigger|more with) (your |the |its )?(request_?(mem|disk)|(memory|disk) request)'
    - '(request|ask for) more (mem|ram|disk)'
  - &a-limit '(mem\w*|disk|ram|rss)( \w+)?[ /]limit'
  - &site
    - '\b(site|pool|cluster|queue|partition|glidein|pilot|vo|group|experiment|opportunistic|here|jobs|allowed)\b'
    - '\b(admin|permit|hard|schedd)|(node|machine|host).s|(by|per|under) (\w+ )?policy'
  - &cap
    - '\b(max|maximum|cap|capped|ceiling|quota|rules?|fixed|absolute|regardless|global|any (slot|machine|node)|largest)\b'
    - '(site|pool|cluster|queue|group|user|vo|partition|system)[ -]wide|the most\b|can be requested|(not|n.t) help|whatever'
    - '\b(site|pool|cluster|queue|group|vo|partition|system|policy|per.(job|core|user))(.s)? (\w+ )?limit'
    - 'limit (\S+ ){0,4}(for|on|at|of|by|in) (this|the|all|every|our) (site|pool|cluster|queue|group|admin|jobs|\w+ queue)'
    - '\b(allowed|permitted) (at|on|by|for|here|per)|per (job|core|user)'
  - &not-an-overrun
    - '\b(gpu|cuda|vram|video|device|swap|inodes?|under|below|(less|lower|smaller)( \w+)? than|fraction|only used|used only|unused|wast\w+|efficien\w+|undefined|invalid|missing|must|not (set|exceed\w*|specif\w+)|(is|was|stayed|well) within)\b'
    - 'over-?(request|estimat|provision)|\b(request(ed|s)|ask(ed|s) for) (far |much )?(more|too)'
    - '(memory|disk) (requested|asked for) (\w+ ){0,5}(is|was|exceeds)\b|(all|running|your) jobs'
    - '^(error from _: )?(the |your |job.?s? )*(request(ed)?[_ ]?(memory|disk)|(memory|disk) request)( \w+)?( \(?_\)?| of _)?( \w+)? (is |was )?(exceeds|greater|larger|higher|more|above|over|too (high|large|big|much)|>)'
    - '(node|machine|host|system|worker|server|point)(.s|-wide)? (\w+ ){0,3}(out.of|low on|short of|oom)'
    - '(node|machine|host|system|worker)(.s)? (memory|disk|ram)|pressure|shared mem|(disk|space|allocation) (on|in|under) _'
    - '\b(home|spool|access point|submit (node|host))\b'
  - &another-limit
    - '\b(run ?time|wall[ -]?(time|clock)|duration|too (long|many|often)|cpus?|cores|threads|(re)?starts|restarted|attempts|idle|no space left|full)\b'
    - '\b(or|and|its|requested|allowed) time|time (or|and|limit|exceed)|\|\||&&'
    - '(over|than|exceed\w*) _ (days|hours|minutes|times)'
  - &no-file
    - 'no such (file|dir|key|bucket|object)|(does ?n.t|does not|did not) exist|not (be )?(found|located)'
    - '(n.t|not|to) (find|locate)|non-?existent|\benoent'
  - &denied
    - 'permission|denied|not permitted|forbidden|unauthori[sz]ed|not (authori[sz]ed|allowed)|\bauth\b|authenticat'
    - 'password|\bscopes?\b|\bprivileg|restricted|suspended|banned|blocked|revoked|\brights\b|no (read |write )?access|authori[sz]ation'
    - 'credential|\btoken|expired|signature|\blogin|invalidaccesskey|\b40[137]\b'
  - &full
    - 'no space left|quota|(disk|device|file ?system|volume|storage)( is)? full'
    - '(insufficient|not enough|out of) (\w+ )?(space|storage)|\benospc|\b507\b'
  - &bad-mount 'stale (nfs )?(file )?handle|input/output error|\bi/o error|transport endpoint'
  - &remote '<url>|plugin|using protocol|\bdownload|\bcurl|pelican|xrootd|\bhttp'
  - &passing
    - '\b(408|425|429|50[0234]|52\d)\b|bad gateway|internal ?(server )?error|unavailable|too many (requests|con|open|transfer)'
    - 'slow ?down|rate.?limit|throttl|overload|\bbusy|maintenance|restarting|shutting down'
    - 'timed?[ -]?out|deadline|(operation|timer) expired|too slow|slow ?transfer|\bstall|(lack of|no) progress'
    - 'stopped ?transfer|temporar(ily|y (\w+ )?(fail|error|problem|outage|glitch))|transient|try again|back later'
    - '\bretr(y later|yable)'
    - 'connection (\w+ ){0,6}(reset|refused|closed|lost|abort|dropp|broke|fail|error|terminat|interrupt)'
    - '(lost|closed|dropped|reset|refused) (\w+ ){0,2}connection|(n.t|not|to) (connect|contact|reach)\b'
    - 'error connecting|connect error|unreachable|no route to host|(network|host|server|link) (is|was|went) down|offline|broken pipe|hung up'
    - 'gone away|socket closed|\beconn|(recv|send) failure|failure when receiving|handshake|ssl.(connect|read)|goaway'
    - 'disconnect|stream error|not closed cleanly|(not|stopped) respond|no response|goahead'
    - '(n.t|not|to) resolve|name resolution|name or service|no such host|(unknown|find) host|host ?(name )?not found'
    - '\bdns\b|misbehaving'
    - '\beof\b|empty (reply|response)|server returned nothing'
    - '(network|communication|socket) (\w+ )?(error|fail|drop|problem|outage)|transfer closed|partial (file|transfer)'
    - 'truncated|incomplete|short read|premature|(match|than) (the )?expected (size|length)|size mismatch'
    - 'bytes (remaining|missing)'
  - &grid
    - '\b(arc|ce|gahp|gram|globus|cream|blah|gce|azure)(\b|_)|condor_job_|grid|gatekeeper|schedd|remote'
    - 'submi(t|ssion)|stage.?in'
  - &grid-lasting 'certificate|start (the )?gahp|job (failed|timed|exceed)|lrms|stage.?out|invalid|\b40[04]\b'

causes:
  # On purpose
  - {name: user-hold, code: 1}
  - {name: submitted-on-hold, code: 15}
  - {name: spooling, code: 16}
  - {name: out-of-resources, code: 3, subcode: 34, reason: [*disk, *time], unless: *memory}
  - {name: memory, code: 3, subcode: 34}  # how some frameworks report a kill for lack of memory
  - {name: owner-policy, code: 3}

  # Limits that HTCondor enforces
  - {name: memory, code: 34, subcode: 102}
  - {name: disk, code: 34, subcode: 104}
  - {name: memory, code: 34, reason: 'gone over (\w+ )?memory limit'}
  - {name: memory, code: 34, reason: *memory, unless: [*disk, *cap, *not-an-overrun]}
  - {name: disk, code: 34, reason: *disk, unless: [*memory, *cap, *not-an-overrun]}
  - {name: out-of-resources, code: 34}
  - {name: memory, code: 6, subcode: 666670}
  - {name: memory, code: 6, reason: 'oom.killed|cgroup memory limit'}
  - {name: run-time, code: [46, 47]}
  - {name: transfer-too-big, code: [32, 33]}

  # A site's policies. Sites reuse subcodes, so the words decide.
  - name: site-cap
    code: &policies [21, 26]
    reason: [*memory, *disk]
    also: *cap
    unless:
      - '(max|maximum|peak) (\w+ )?(usage|used|rss).*request|max\w* (\w+ ){0,3}requested|requested max'
      - '\brule\b.*request|allowed by (its|the|your) request'
  - {name: resource-policy, code: *policies, reason: [*memory, *disk], also: *not-an-overrun}
  - {name: run-time, code: *policies, reason: *time, unless: [*memory, *disk]}
  - {name: resource-policy, code: *policies, reason: [*memory, *disk], also: *another-limit}
  - {name: resource-policy, code: *policies, reason: [*memory, *disk], unless: *overrun}
  - {name: memory, code: *policies, reason: *memory, also: *past-the-request, unless: *disk}
  - {name: disk, code: *policies, reason: *disk, also: *past-the-request, unless: *memory}
  - {name: memory, code: *policies, reason: *memory, also: *a-limit, unless: [*disk, *site]}
  - {name: disk, code: *policies, reason: *disk, also: *a-limit, unless: [*memory, *site]}
  - {name: memory, code: 21, subcode: 102, reason: [*memory, '^(error from _:)?$'], unless: [*disk, *site, *time, '_ ?[gmt]i?b?\b']}
  - {name: disk, code: 21, subcode: 104, reason: [*disk, '^(error from _:)?$'], unless: [*memory, *site, *time, '_ ?[gmt]i?b?\b']}
  - {name: resource-policy, code: *policies, reason: [*memory, *disk]}
  - {name: worker-policy, code: 21}
  - {name: site-policy, code: 26}
  - {name: policy-undefined, code: [5, 27]}

  # Transfers. Lasting faults come first, since a refusal can mention the connection.
  - {name: plugin-broken, code: &transfers [12, 13], subcode: [-1001, -1002, -1003, -1004, 32256, 32512], source: host}
  - name: plugin-broken
    code: *transfers
    reason:
      - 'by signal|plugin (\S+ ){0,3}(died|aborted|killed|terminated|broke)|abnormal|(uncaught|unhandled) exception'
      - '\(signal|\bsig(segv|abrt|kill|bus|ill)|segmentation|segfault|core dump|dumped core|crash|\bpanic|traceback|shared librar'
      - '(import|modulenotfound|syntax|key|value|type|attribute|name|index)error|command not found|not installed|interpreter'
      - 'unable to open output file|no valid classad|no (result|output)'
      - 'plugin (\S+ ){0,3}(no|nothing|empty|invalid|unparse?able|malformed)\b( (answer|status|report|class|result|output)|$| <| for)'
      - 'plugin (\S+ ){0,3}garb|result (class)?ad'
      - '(not|without) (report|produc|writ|return)\w* (an?y? )?(result|output|transfererror)|failed unexpectedly'
      - 'not operational|plugin for type|plugin (_ )?(was |is )?not (found|allowed|executable)|no plugin'
      - 'failed to (execute|launch|invoke)|transfers are disabled'
    source: host
  - {name: transfer-too-big, code: *transfers, reason: 'max total|max_transfer|too (large|big)|\b413\b'}
  - name: host-fault
    code: 13
    subcode: [28, 30, 122]
    unless: &at-access-point 'failure at (the )?access point|shadow at _ failed'
    source: host
  - name: host-fault
    code: 13
    reason:
      - 'no (free )?space|disk quota|(disk|scratch|file ?system)( is)? full|read-only file|\benospc'
      - '(not enough|out of|insufficient) (disk )?space'
    unless: [*at-access-point, 'server (returned|respond)|\b[45]\d\d\b']
    source: host
  - {name: remote-full, code: *transfers, reason: *full, also: *remote, unless: '\b429\b', source: url}
  - {name: storage-full, code: [7, 9, 12, 13, 22], subcode: [28, 122], source: filesystem}
  - {name: storage-full, code: [7, 9, 12, 13, 22], reason: *full, unless: *remote, source: filesystem}
  - {name: output-transient, code: 12, reason: 'stdio-file', also: *no-file, unless: *at-access-point, source: host}
  - name: output-missing
    code: 12
    reason: 'local (file|object|path|source)|\bl?stat _: no such|reading from file'
    also: *no-file
    unless: [*at-access-point, *denied, '\b4\d\d\b|server|remote']
  - name: output-missing
    code: 12
    reason: 'failure at (the )?execution point|starter at _ failed to send|output file'
    also:
      - *no-file
      - '((was|were|did|has) not|never) (been )?(produce|create|writ|wrote)|(is|are|was) missing|missing output'
    unless: [*at-access-point, *remote, *passing, 'to (write|create)|writing|destination|attribute|scratch|sandbox']
  - {name: output-destination, code: 12, reason: *no-file, unless: [*remote, *passing], source: filesystem}
  - {name: input-missing, code: 13, subcode: [2, 20], unless: *remote, source: filesystem}
  - {name: input-missing, code: 13, reason: *no-file, unless: [*remote, *passing], source: filesystem}
  - name: remote-missing
    code: *transfers
    reason:
      - *no-file
      - '\b(404|410)\b|nosuch(key|bucket)|notfound|no namespace|(is|are|was) (gone|missing|absent)'
      - '\bno (file|object) (by|named|at|with)|missing (file|object|input)|no servers (are available|have)|n.t (open|read|find) (a )?(file|_)'
      - 'unknown (file|object|bucket|path)|no longer (exist|avail)|been (deleted|removed)'
    also: *remote
    unless: 'host ?(name )?not (be )?found|(find|locate) (the )?(host|server)'
    source: url
  - {name: remote-certificate, code: *transfers, reason: 'certificate|\bca (cert|bundle)|unknown authority', source: url}
  - name: remote-denied
    code: *transfers
    reason: *denied
    also: *remote
    unless: '(operation|timer|timeout|deadline) (has )?expired|^[^4]*\b50[234]\b[^4]*$'  # a 503 and no 4xx: the login service is down
    source: url
  - name: remote-refused
    code: *transfers
    reason:
      - '\b(40[0-79]|41\d|42[0-46-8]|4[3-9]\d|50[15]|5[35]\d)\b|(already|file) exists|bad request|malformed|illegal format'
      - '(invalid|bad) (url|uri|port|host|path|arg|request|option)|url rejected|unsupported|not (supported|implemented)'
      - 'redirects|(non-?|not )retryable|permanent|is a (directory|collection)|specification|overwrite|disabled'
    also: *remote
    source: url
  - {name: file-denied, code: *transfers, subcode: 13, unless: *remote, source: filesystem}
  - {name: file-denied, code: *transfers, reason: *denied, unless: [*remote, *passing], source: filesystem}
  - name: host-fault
    code: 13
    reason: *bad-mount
    also: 'failed to (write|create)|writing to'
    unless: [*at-access-point, *remote]
    source: host
  - {name: transfer-transient, code: 13, reason: *bad-mount, unless: *remote, source: filesystem}
  - {name: output-transient, code: 12, reason: *bad-mount, unless: *remote, source: filesystem}
  - {name: transfer-transient, code: 13, subcode: &retry [62, 2816], source: url}  # the plugin hung; Pelican's "try again"
  - {name: output-transient, code: 12, subcode: *retry, source: url}
  - {name: transfer-transient, code: 13, reason: *passing, also: *remote, source: url}
  - {name: output-transient, code: 12, reason: *passing, also: *remote, source: url}
  - {name: transfer-transient, code: 13, reason: *passing, source: host}
  - {name: output-transient, code: 12, reason: *passing, source: host}
  - {name: transfer-transient, code: 13, subcode: &network [32, 101, 103, 104, 110, 111, 113], source: host}
  - {name: output-transient, code: 12, subcode: *network, source: host}
  - name: plugin-broken
    code: *transfers
    reason: ['valid response', '(from _\. \|error:|details:)[ |)]*(<url>)?$', 'plugin (_ |\w+ )?(exited|died|failed)[^:]*$']
    also: *remote
    source: host
  - {name: transfer-unclassified, code: 13, reason: *remote, source: url}
  - {name: transfer-unclassified, code: 13, subcode: 256, source: url}
  - {name: input-failed, code: 13, source: filesystem}
  - {name: output-failed, code: 12, reason: *remote, source: url}
  - {name: output-failed, code: 12, source: filesystem}
  - {name: transfer-protocol, code: [11, 18], source: host}

  # Starting the job. The subcodes are errno values: 5 and 116 are a sick mount, 107 a dead one, 11 and 12 a failed fork.
  - {name: host-fault, code: [6, 7, 8], subcode: [5, 11, 12, 23, 107, 110, 112, 116], source: host}
  - {name: host-fault, code: [6, 7, 8, 14], reason: *bad-mount, also: '^error from', source: host}
  - {name: host-fault, code: 6, reason: 'glexec|lcmaps|no space left', source: host}
  - {name: host-fault, code: 7, subcode: [0, 2], reason: *no-file, source: host}
  - {name: host-fault, code: [28, 29], source: host}
  - {name: cannot-execute, code: 6, source: filesystem}
  - {name: cannot-open-output, code: [7, 9], source: filesystem}
  - {name: cannot-open-input, code: [8, 10], source: filesystem}
  - {name: iwd-missing, code: 14, source: filesystem}
  - {name: user-log, code: 22, source: filesystem}
  - {name: credentials, code: 4}
  - {name: account, code: [23, 49]}
  - {name: container-image, code: 35}
  - {name: container-test, code: 45, source: filesystem}
  - {name: hook-failed, code: [19, 48]}
  - {name: script-failed, code: [43, 44]}
  - {name: sandbox-ownership, code: [30, 31], source: host}
  - {name: checkpoint-failed, code: 36}
  - {name: missed-start-time, code: 20}
  - {name: bad-cron, code: 25}
  - {name: no-shadow, code: [17, 24]}
  - {name: vacated, code: 1000}

  # Grid and cloud jobs, whose holds mostly have no code
  - {name: bad-substitution, code: 0, reason: 'cannot expand \$\$'}
  - {name: credentials, code: [0, 2], reason: [*denied, 'certificate|\bproxy'], unless: *passing}
  - name: grid-transient
    code: [0, 2]
    reason: *grid
    also: *passing
    unless: [*denied, *no-file, *time, *memory, *full, *grid-lasting, '^error from|by user']
    source: url
  - {name: grid-transient, code: 40}
  - {name: grid-failed, code: 0, reason: *grid, source: url}
  - {name: grid-failed, code: 2}
  - {name: cloud-request, code: 37}
  - {name: cloud-failed, code: [38, 39, 41]}
  - {name: cloud-instance-lost, code: 42}
  - {name: unspecified, code: 0, reason: '^$|unspecified'}

# One sentence for the job's owner, for each name above.
advice:
  account: Ask your administrator to check that your account and its groups exist where the job runs.
  bad-cron: Correct the cron_ settings in the submit file and submit again.
  bad-substitution: Give the $$() reference a default, or require a machine that has the attribute.
  cannot-execute: Check that the executable exists, may be run, suits the machine and has a valid first line with no Windows line ending.
  cannot-open-input: Check that the file named by `input` exists and is readable, then release the job.
  cannot-open-output: Check that the folders of `output` and `error` exist and are writable, then release the job.
  checkpoint-failed: Check that the job writes every checkpoint file that it declares, and that their destination works.
  cloud-failed: The cloud service or HTCondor's link to it failed, so show the hold reason to your administrator.
  cloud-instance-lost: Look in the cloud's console for an instance that may still be running and costing money.
  cloud-request: Correct the ec2_ settings or the keys that the hold reason names, and submit again.
  container-image: Check the image's name, tag and architecture, and that workers may pull it.
  container-test: Check that the image's path is right and that it starts under Apptainer.
  credentials: Renew your token or proxy, then release the job.
  disk: The job outgrew its disk, so ask for a larger request_disk.
  file-denied: Correct the permissions of the file or folder in the hold reason, then release the job.
  grid-failed: Check grid_resource, and ask the remote site about the error in the hold reason.
  grid-transient: The remote site did not answer, which usually passes, so check grid_resource only if it lasts.
  hook-failed: A site's hook could not prepare the job, so check what it names, such as an image, or ask your administrator.
  host-fault: The worker failed before the job ran, so check the job's own paths only if other workers fail too.
  input-failed: Correct the entry of transfer_input_files that the hold reason names, then release the job.
  input-missing: Restore the input file or correct its name, then release the job.
  iwd-missing: Restore the job's initial directory or your access to it, then release the job.
  memory: The job outgrew its memory, so ask for a larger request_memory.
  missed-start-time: Submit again with a later deferral_time or a wider deferral_window.
  no-shadow: Ask your administrator whether this access point supports the job's universe.
  out-of-resources: Compare the job's use of memory and disk with its requests, and raise the one that fell short.
  output-destination: Create the folder that the output goes to, then release the job, which runs it again.
  output-failed: Check where the output goes before you release the job, which runs it again.
  output-missing: The program ended without writing a declared output file, so read its error output for why.
  output-transient: The output was lost to a passing fault, so the job has to run again.
  owner-policy: The job's own periodic_hold or on_exit_hold held it, so release it when you are ready.
  plugin-broken: The transfer plugin is missing or crashed, so test it if it is yours, or tell your administrator.
  policy-undefined: Correct the policy expression in the hold reason, which refers to something undefined.
  remote-certificate: The server's certificate was not trusted, so tell whoever runs that server.
  remote-denied: Renew your token or get access to the URL, then release the job.
  remote-full: Free space or quota on the remote storage, then release the job.
  remote-missing: Correct the URL or put the file there, then release the job.
  remote-refused: Correct the URL, or remove the object that an upload would overwrite.
  resource-policy: A site's rule on memory or disk held the job, so read it before you change a request.
  run-time: Shorten the job, make it checkpoint, or ask for a longer time limit.
  sandbox-ownership: The worker could not take back the job's folder, so tell your administrator.
  script-failed: Correct the job's PreCmd or PostCmd, which failed on the worker.
  site-cap: The job passed a fixed limit that no larger request lifts, so use less or run elsewhere.
  site-policy: A rule of this access point held the job, so read the hold reason or ask your administrator.
  spooling: Wait for the upload of the input files to end, or submit again if it was interrupted.
  storage-full: Free space or quota where the job writes its files, then release the job.
  submitted-on-hold: The job was submitted on hold, so release it when you want it to run.
  transfer-protocol: HTCondor's daemons misunderstood each other in a transfer, so tell your administrator.
  transfer-too-big: Transfer less, or move large files by URL.
  transfer-transient: The input did not arrive for a reason that usually passes, so check the URL only if it lasts.
  transfer-unclassified: A download failed for no clear reason, so try the URL yourself.
  unspecified: HTCondor recorded no reason, so look in the job's log.
  user-hold: Someone held the job on purpose, so release it when they are ready.
  user-log: Check that the folder of the job's `log` exists and is writable, then release the job.
  vacated: The job was interrupted in a way that does not normally hold it, so release it or ask your administrator.
  worker-policy: A rule of the worker held the job, so read the hold reason or ask your administrator.
