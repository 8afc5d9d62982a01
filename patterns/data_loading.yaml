# Errors that only their frames or words place in the code that reads the data.
format: 2
category: data
signatures:
  - id: sample-shape-unexpected
    title: A sample does not have the shape that the dataset's code expects
    triggers:
      [broadcast, cannot reshape, is invalid for input of size, must match the, sizes of tensors must match,
       too many indices for, dimension out of range, same number of dimensions, non-empty list of tensors,
       non-empty TensorList, is out of bounds for dimension]
    patterns:
      - 'Error: .{0,200}?(?:broadcast (?:together|input array|shape)|cannot reshape|is invalid for input of size|must match the (?:size|existing)|Sizes of tensors must match)'
      - 'Error: .{0,200}?(?:too many indices for|Dimension out of range|same number of dimensions|a non-empty (?:list of Tensors|TensorList)|is out of bounds for dimension)'
    frames: 'torch[/\\]utils[/\\]data[/\\]_utils[/\\](?:fetch|collate)\.py|(?i:data)\w{0,30}\.py:__getitem__'
    fatal: raised
    hypothesis:
      - '{{who}} loaded a sample of an unexpected shape, such as a grey image, an empty annotation or a clip that is too short.'
      - 'It raised {{message}}'
    fixes:
      - summary: Convert grayscale and RGBA images when they are loaded, or normalize with as many channels as they have
        snippet: Image.open(path).convert("RGB")
        only_if: ['text~shape \[[14], \d+, \d+\]|tensor a \([14]\).*tensor b \(3\)']
      - processor-cures
      - summary: A sample has no objects. Check that the class names match those in the annotations, and drop the images that have none
        only_if: [text~too many indices for|non-empty]
        reference: https://github.com/dusty-nv/jetson-inference/issues/709
      - summary: Compare the data's size and channels with what the dataset's code and settings assume. An image and its mask must have one size
      - summary: Go through the dataset once with num_workers=0, printing each index, and repair or drop the sample that fails
    references: [pytorch/pytorch:torch/utils/data/_utils/fetch.py]
    matches:
      - |
        Traceback (most recent call last):
          File "/srv/tide/dataset.py", line 52, in __getitem__
            image = (image - mean) / std
        RuntimeError: output with shape [1, 224, 224] doesn't match the broadcast shape [3, 224, 224]
    near_misses:
      - "RuntimeError: output with shape [1, 224, 224] doesn't match the broadcast shape [3, 224, 224]"

  - id: sample-counts-differ
    title: The inputs and the labels differ in number
    triggers: [cardinality is ambiguous, inconsistent numbers of samples, Size mismatch between tensors]
    patterns:
      - 'Data cardinality is ambiguous|input variables with inconsistent numbers of samples|AssertionError: Size mismatch between tensors'
    fatal: raised
    hypothesis:
      - '{{who}} was given arrays that must have one row for each sample, and their lengths differ.'
      - 'It raised {{message}}'
    fixes:
      - summary: Give every array the samples in its first dimension, and take them from the same split. train_test_split returns x_train, x_test, y_train, y_test, in that order
      - summary: If one array holds predictions, collect them for every batch, with drop_last=False
        only_if: [text~inconsistent numbers]
    references: [keras-team/keras:keras/src/trainers/data_adapters/data_adapter_utils.py]
    matches:
      - 'ValueError: Found input variables with inconsistent numbers of samples: [731, 704]'
    near_misses:
      - 'RuntimeError: Size mismatch between tensors of two ranks'

  - id: dataset-code-failed
    title: Loading a sample failed
    strength: weak
    triggers: ['Error:', 'Exception:', AssertionError, EOFError]
    patterns:
      - '\w(?:Error|Exception|\.error)(?::|$)'
    frames: 'torch/utils/data/_utils/(?:fetch|collate)\.py|/datasets/(?:arrow_dataset|arrow_writer|iterable_dataset|table|features/\w+|formatting/\w+|packaged_modules/\w+/\w+|indexed_dataset|gpt_dataset|blended_dataset)\.py:\w|/(?:PIL|webdataset|litdata|albumentations|librosa|decord|pyarrow|h5py|nvidia/dali|streaming/base)/[\w/]+\.pyx?:\w|data_collator\.py:\w|(?i:data)\w{0,30}\.py:__getitem__|:\w{0,30}collate\w{0,30}'
    unless: ['ImportError|ModuleNotFoundError|NameError|UnboundLocalError|MemoryError|ConnectionResetError|BrokenPipeError|(?i:DataLoader worker \(pid|killed by signal|abruptly died|your (?:\w+ )?config\b)']
    fatal: raised
    hypothesis:
      - '{{who}} failed while reading or preparing a sample.'
      - 'It raised {{message}}'
      - 'It failed in {{origin}}.'
    fixes:
      - bad-sample
    references: &find_sample_references
      - pytorch/pytorch:torch/utils/data/_utils/fetch.py
      - huggingface/transformers:src/transformers/training_args.py
    matches:
      - |
        Traceback (most recent call last):
          File "/opt/env/lib/python3.11/site-packages/torch/utils/data/_utils/fetch.py", line 52, in fetch
            data = [self.dataset[idx] for idx in possibly_batched_index]
          File "/srv/tide/reef.py", line 31, in __getitem__
            return row["caption"]
        KeyError: 'caption'
    near_misses:
      - |
        Traceback (most recent call last):
          File "/srv/tide/model.py", line 31, in forward
            return heads["caption"]
        KeyError: 'caption'

  - id: dataloader-worker-error
    title: A DataLoader worker raised an exception
    strength: weak
    triggers:
      [in DataLoader worker process, critical error in pipeline, error in CPU operator, error in MIXED operator,
       data reader raises, background workers are no longer]
    patterns:
      - 'Caught (?P<exception>\w+) in DataLoader worker process (?P<worker>\d+)'
      - 'Critical error in pipeline|Error in (?:CPU|MIXED) operator'
      - 'Blocking queue is killed because the data reader raises|One or more background workers are no longer alive'
    hypothesis:
      - '{{who}} failed while reading or preparing a sample.'
      - 'Worker {{worker}} raised {{exception}}.'
    fixes:
      - bad-sample
    references: *find_sample_references
    matches:
      - 'KeyError: Caught KeyError in DataLoader worker process 3.'
      - 'RuntimeError: Critical error in pipeline:'
    near_misses:
      - 'RuntimeError: DataLoader worker (pid 7310) is killed by signal: Killed.'

  - id: text-unparsable
    title: A file or a string is not valid JSON or text
    strength: weak
    triggers: [JSONDecodeError, "codec can't decode", InvalidLineError, BadZipFile, could not convert string to float]
    patterns:
      - 'JSONDecodeError: (?:.{0,80}?line (?P<line>\d+) column)?|InvalidLineError: |BadZipFile: '
      - 'codec can.t decode bytes? |could not convert string to float'
    fatal: raised
    hypothesis:
      - '{{who}} could not parse a file or a string: it is empty, truncated, compressed, or in another format or encoding.'
      - 'It raised {{message}}'
    fixes:
      - compile-cache
      - summary: This is probably a pickle that Python 2 wrote. Pass encoding="latin1" to pickle.load, torch.load or np.load
        only_if: ['text~ascii. codec can.t decode', 'trace~pickle|torch\.load|serialization\.py|np\.load|byte 0x[89ab]']
      - summary: Open the file as UTF-8, or make that Python's default
        snippet: export PYTHONUTF8=1
        only_if: ['text~(gbk|charmap|ascii|cp\d+). codec']
        reference: https://github.com/UKPLab/emnlp2017-bilstm-cnn-crf/issues/33
      - summary: The file is binary, such as a pickle or a checkpoint. Check that the path names the right file, and open it with its own loader
        only_if: ['text~byte 0x80 in position (?:0|64)\b']
      - summary: The file is not UTF-8 text. Convert it or pass its encoding, decompress it if the byte is 0x8b, and leave out binary and hidden files
        only_if: ['text~utf-?8. codec']
      - summary: The file is JSON Lines. Parse it line by line, or name it .jsonl
        only_if: [text~Extra data]
        unless: [frames~/_inductor/|/triton/]
      - summary: Skip the header row and drop or encode the columns that are not numbers
        only_if: [text~string to float]
      - summary: Look at the file, field or reply that was parsed. If it is empty, cut short or not JSON at all, such as a Git LFS pointer, fetch or write it again. Otherwise correct the line that the message names
        unless: [text~codec|string to float]
      - summary: If another process writes that file, let one rank write it, and make the others wait
        only_if: [ranks>1, 'text~line 1 column 1 \(char 0\)']
    matches:
      - 'json.decoder.JSONDecodeError: Extra data: line 2 column 1 (char 731)'
      - "UnicodeDecodeError: 'utf-8' codec can't decode byte 0x8b in position 1: invalid start byte"
    near_misses:
      - 'except json.JSONDecodeError:'

  - id: data-preparation-failed
    title: Code that reads or prepares the data failed
    strength: fallback
    triggers: ['Error:', 'Exception:', AssertionError]
    patterns:
      - '\b(?:Assertion|Value|Key|Index|Type|Runtime|ZeroDivision)Error\b|\bException: '
    unless:
      - '(?i)cuda|memory|argument|killed by signal|\(\) (?:got|takes|missing)|not callable|must be (?:provided|set|specified)|\bconfig\b|unknown|unsupported|not supported'
    frames: '(?:[/\\](?:\w{0,30}(?:datasets?|data_?loader|data_utils|preprocess(?:ing)?|transforms?|augment\w{0,8}|mm_plugin)|data|coco)\.py:(?!forward|__init__|<module>)\S+|[/\\](?:data|datasets?)[/\\][\w/\\]{1,60}\.py:(?!forward|__init__|<module>)\S+|:_?(?:preprocess|tokenize|(?:load|read|parse|prepare|process)_(?:data|annot|image|audio|video|label|sample|example))\w{0,30})\s*\Z'
    fatal: raised
    hypothesis:
      - '{{who}} failed in code that reads or prepares the data.'
      - 'It raised {{message}}'
    fixes:
      - bad-sample
    matches:
      - |
        Traceback (most recent call last):
          File "/srv/tide/dataset.py", line 75, in read_annotations
        KeyError: 'buoy_id'
    near_misses:
      - |
        Traceback (most recent call last):
          File "/srv/tide/optim.py", line 62, in decay
        KeyError: 'buoy_id'

  - id: data-called-bad
    title: An error mentions the data
    strength: fallback
    triggers: ['Error:', 'Exception:']
    patterns:
      - '^(?>.*?(?<!Type|Attribute|Name|Key|Index|Local)(?:Error|Exception): )(?i:(?=.{0,200}?\b(?:data ?sets?|training data|annotations?|manifest|corpus|utterances?|sentences?|conversations?|role|samples?|examples?|label file|(?:image|audio|video)(?: file)?s?)\b).{0,200}?(?:\bno\b|empty|invalid|corrupt|malformed|missing|too (?:long|short|few|many|small)|exceed|format|(?:failed|unable) to (?:read|load|fetch|decode|open|parse)|(?:can|could) ?not (?:read|load|decode|open|parse)))'
      - 'ValueError: (?:Sample larger than population|empty range (?:for|in) rand|Only one class (?:is )?present|.a. (?:cannot be empty|must be (?:non-empty|greater than 0))|Cannot take a larger sample)'
      - '(?:Value|Assertion|Runtime)Error: .{0,200}?(?i:\b(?:utterances?|annotations?|manifest|corpus|bounding box(?:es)?|(?:training|validation) (?:data|set)|data ?sets?)\b)'
    unless:
      - '(?i)for example|docker|container|kernel image|argument|--\w|must be (?:provided|specified)|supported for'
    fatal: raised
    hypothesis:
      - '{{who}} stopped on an error that mentions its data.'
      - 'It raised {{message}}'
    fixes:
      - cures-by-frames
      - summary: Sample fewer items than the data has, or add data. A count of 0 usually means a wrong path
        only_if: [text~larger than population|larger sample|empty range|cannot be empty|non-empty|greater than 0]
      - summary: Compute the metric over the whole evaluation set, and make the split stratified, so that both classes are in it
        only_if: [text~Only one class]
      - summary: Do what the message asks. Otherwise check the data path, compare the data's format with the project's example, and count the records that were loaded
      - summary: If the data is right, upgrade {{failed_in_pypi}}
    action: investigate
    matches:
      - 'ValueError: no usable annotations in tides.json'
      - 'ValueError: Sample larger than population or is negative'
      - 'ValueError: speaker 12 has a single utterance'
    near_misses:
      - 'ValueError: for example, the stride may be 2'
