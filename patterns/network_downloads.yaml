# Servers outside the job. None of NCCL's settings helps with these.
format: 2
category: network
signatures:
  - id: certificate-not-trusted
    category: environment
    title: A server's certificate was not trusted
    triggers: [certificate verify failed]
    patterns: ['certificate verify failed(?:: (?P<reason>[a-z -]{3,60}[a-z]))?']
    fatal: raised
    blame: nobody
    hypothesis:
      - '{{who}} could not verify an HTTPS certificate. Python lacks the root certificates, a proxy signs with its own, or the server''s has expired.'
      - 'The reason was "{{reason}}".'
    fixes:
      - summary: Update the root certificates and check this machine's clock. If the server's own certificate has expired, get the file from a mirror
        snippet: pip install --upgrade certifi
        only_if: [reason~expired|not yet valid]
      - summary: Give Python the root certificates. Behind a proxy, name your site's bundle instead; on macOS, run Install Certificates.command
        snippet: export SSL_CERT_FILE=$(python -m certifi) REQUESTS_CA_BUNDLE=$(python -m certifi)
        unless: [reason~self.signed]
      - summary: A proxy probably signs the traffic. Give Python your site's root certificate
        snippet: export SSL_CERT_FILE=SITE_BUNDLE.pem REQUESTS_CA_BUNDLE=SITE_BUNDLE.pem
        only_if: [reason~self.signed]
      - download-beforehand
    references: ['psf/requests:src/requests/sessions.py']
    matches: ['urllib.error.URLError: <urlopen error [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: certificate has expired (_ssl.c:1006)>']
    near_misses: ['Saved the certificate, verify it with openssl']

  - id: proxy-setting-unusable
    category: config
    title: The proxy setting does not work
    triggers: [requires server_hostname, scheme for proxy URL, ProxyError, Tunnel connection failed, dependencies for SOCKS]
    patterns:
      - 'check_hostname requires server_hostname|Unknown scheme for proxy URL|Missing dependencies for SOCKS support'
      - '\bProxyError[:(]|Tunnel connection failed: \d+'
    fatal: raised
    blame: nobody
    hypothesis: ['{{who}} sent a request through the proxy that its environment names, and could not use that proxy.']
    fixes:
      - summary: Write a SOCKS proxy as socks5://, and install the support for it. Or unset all_proxy and ALL_PROXY
        snippet: pip install "httpx[socks]" "requests[socks]"
        only_if: [text~socks]
      - summary: Correct the proxy's address, which starts with http:// even in https_proxy. Unset it if this node needs none
        snippet: env | grep -i _proxy
      - download-beforehand
    references: ['encode/httpx:httpx/_config.py']
    matches:
      - 'ValueError: check_hostname requires server_hostname'
      - 'urllib.error.URLError: <urlopen error Tunnel connection failed: 403 Forbidden>'
    near_misses: ['from requests.exceptions import ProxyError']

  - id: download-refused
    strength: weak
    title: The server refused a download
    triggers: [HTTP Error 40, HTTP Error 410, FileURLRetrievalError]
    patterns: ['HTTP Error (?P<status>40[134]|410)\b|FileURLRetrievalError:']
    fatal: raised
    blame: nobody
    hypothesis:
      - '{{who}} asked for a file that has moved, is not public, or has been requested too often.'
      - 'The status was {{status}}.'
    fixes:
      - summary: torch.hub asks GitHub's API about the repository, and that API limits requests. Skip the question, or upgrade PyTorch
        snippet: torch.hub.load(..., skip_validation=True)
        only_if: ['trace~rate limit exceeded|_validate_not_a_forked_repo']
      - summary: Google Drive limits how often a file is fetched. Download it in a browser, or upgrade gdown and check that the link is public
        only_if: [text~FileURLRetrievalError]
      - summary: Open the address in a browser. If the file has moved, upgrade the package or pull the project that names it
        unless: ['text~rate limit|FileURLRetrievalError']
      - download-beforehand
    references: ['pytorch/pytorch:torch/hub.py', 'wkentaro/gdown:gdown/download.py']
    matches: ['urllib.error.HTTPError: HTTP Error 403: rate limit exceeded', 'urllib.error.HTTPError: HTTP Error 404: Not Found']
    near_misses: ['urllib.error.HTTPError: HTTP Error 503: Service Unavailable']

  - id: download-failed
    strength: weak
    title: A web request failed
    triggers: [urlopen error, URL fetch failure, 'port=443)', CAS service error]
    patterns:
      - '<urlopen error (?!unknown url type|\[(?:Errno|WinError) [23]\])|URL fetch failure on '
      - 'HTTPSConnectionPool\(host=.(?P<address>[\w.-]{1,200})., port=443\): (?:Max retries exceeded|Read timed out)'
      - 'CAS service error'
    # These have signatures of their own.
    unless: ['certificate verify failed|huggingface\.co., port=443\): Max|wandb|amazonaws|(?i:\bretrying\b|\bwarning\b)']
    fatal: raised
    blame: nobody
    hypothesis:
      - '{{who}} could not reach a server, or lost it partway. Compute nodes often have no route to the internet.'
      - 'The server was {{address}}.'
    fixes:
      - summary: The job had been training, so the server probably failed or was overloaded. Check it, and retry the request with a longer timeout
        only_if: [steps_done]
        unless: ['trace~download|huggingface|tiktoken|CAS service|torch[/\\]hub']
      - download-cures
    action: investigate
    references: ['huggingface/huggingface_hub:src/huggingface_hub/constants.py', 'openai/tiktoken:tiktoken/load.py']
    matches:
      - 'urllib.error.URLError: <urlopen error [Errno 101] Network is unreachable>'
      - "requests.exceptions.ReadTimeout: HTTPSConnectionPool(host='files.example.org', port=443): Read timed out."
    near_misses: ['urllib.error.URLError: <urlopen error unknown url type: s3>']

  - id: download-interrupted
    strength: weak
    title: A download was interrupted
    triggers: [ConnectionResetError, RemoteDisconnected, IncompleteRead, ChunkedEncodingError, RemoteProtocolError]
    patterns: ['\b(?:ConnectionResetError|RemoteDisconnected|IncompleteRead|ChunkedEncodingError|RemoteProtocolError)[:(]']
    frames: 'torch[/\\]hub\.py|file_download\.py|:\w*(?:download|urlretrieve|get_file\b)'
    fatal: raised
    blame: nobody
    hypothesis: ['{{who}} was downloading a file when the server, a proxy or a firewall closed the connection.']
    fixes:
      - summary: Run it again, since such a break is often brief
      - download-cures
    action: retry
    references: ['pytorch/pytorch:torch/hub.py']
    matches:
      - |-
        Traceback (most recent call last):
          File "/opt/env/torch/hub.py", line 620, in download_url_to_file
        ConnectionResetError: [Errno 104] Connection reset by peer
    near_misses:
      - |-
        Traceback (most recent call last):
          File "/srv/tide/reward.py", line 14, in score
        ConnectionResetError: [Errno 104] Connection reset by peer

  - id: api-rate-limited
    title: An API refused further requests
    triggers: ['RateLimitError:']
    patterns: ['\bRateLimitError: ']
    unless: ['^\s*except ']
    fatal: raised
    blame: nobody
    hypothesis: ['{{who}} went over the rate limit or the quota of a hosted API.']
    fixes:
      - summary: The account has no quota left. Add credit, or use another key
        only_if: [text~quota]
      - summary: Send fewer requests at once, counting all ranks, and retry with back-off
    action: investigate
    references: ['openai/openai-python:src/openai/_exceptions.py']
    matches: ['openai.RateLimitError: Error code: 429']
    near_misses: ['    except openai.RateLimitError: ']

  - id: socket-call-failed
    category: rendezvous
    strength: fallback
    title: A socket could not be opened
    triggers: ['gaierror:', 'Errno 99] Cannot assign', 'ConnectionRefusedError:', Cannot find empty port]
    patterns:
      - '^socket\.gaierror: \[Errno -?\d+\]|^OSError: \[Errno 99\] Cannot assign requested address'
      - '^ConnectionRefusedError: \[|^OSError: Cannot find empty port in range'
    fatal: raised
    frames: '\A(?![\s\S]*(?:multiprocessing[/\\]connection|rendezvous))'
    blame: nobody
    hypothesis: ['{{who}} could not resolve, listen on or connect to an address.', 'It raised {{message}}']
    fixes:
      - summary: The name does not resolve. If it is this machine's own, add it to /etc/hosts; otherwise check its spelling, and that this node has DNS
        snippet: getent hosts "$(hostname)"
        only_if: [text~gaierror]
      - summary: The address is not one of this machine's, or is an IPv6 localhost in a container without IPv6. Use 127.0.0.1, or 0.0.0.0 to listen
        only_if: [text~Cannot assign]
      - summary: Nothing listens there. Start the server first, or see why it ended, and check its address and port
        only_if: [text~ConnectionRefused]
      - summary: Give the server another port, or stop the earlier run that holds this one
        only_if: [text~empty port]
    action: investigate
    matches: ['ConnectionRefusedError: [Errno 111] Connection refused', 'OSError: [Errno 99] Cannot assign requested address']
    near_misses: ['    except socket.gaierror:']
