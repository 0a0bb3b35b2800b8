version: 1
questions:
  - name: padded_batch
    kind: number
    section: A batch is a rectangle
    graded: true
    draw:
      first: {from: 5, to: 20}
      second: {from: 21, to: 45}
      third: {from: 60, to: 120}
      width: [32, 64, 128]
    prompt: >-
      Three texts encode to {{ first }}, {{ third }} and {{ second }} ids. You pad them into one
      batch, no longer than it has to be, and look it up in a table of width {{ width }}. How many
      values does the result hold?
    unit: values
    answer: 3 * third * width
    why: >-
      The ids have the shape (3, {{ third }}), and the lookup turns each into a row, padding too:
      (3, {{ third }}, {{ width }}).
    mistakes:
      - value: (first + second + third) * width
        belief: Padding takes no memory
        why: That counts the real tokens. A tensor is rectangular, and the padding is looked up too.
      - value: 3 * third
        belief: A lookup gives one number an id
        why: That is the batch of ids. Each id becomes a vector of {{ width }} numbers.
      - value: 3 * width
        belief: A lookup gives one vector a text
        why: The lookup gives a vector for each token, and not for each text.

  - name: honest_timing
    kind: single
    section: A lookup is not a matrix product
    prompt: >-
      On a GPU, you read the clock, call the head, and read the clock again. The time is tiny, and
      stays the same when you make the vocabulary eight times as large. What is going on?
    options:
      - text: The call only queued the work, and returned.
        right: true
        why: A GPU runs behind Python. Warm up, and synchronise before each reading of the clock.
      - text: A GPU scores all tokens at once, so their number is free.
        why: It has many cores, but a large head fills them, and then time grows with the rows.
      - text: The head is a lookup, so its cost doesn't depend on the rows.
        why: The input side is a lookup. The head multiplies by every row, even when it is tied.
      - text: The GPU has cached the result of the first call.
        why: It reuses memory and compiled kernels, but it computes every result anew.

  - name: one_hot_work
    kind: number
    section: A lookup is not a matrix product
    inline: true
    draw:
      vocab: [32000, 50000, 100000, 128000]
      width: [512, 768, 1024]
      batch: [4, 8, 16]
      length: [64, 128, 256]
    prompt: >-
      A colleague embeds a batch of {{ batch }} × {{ length }} ids the textbook's way: one-hot
      vectors times a table of {{ vocab }} × {{ width }}. How many multiplications would indexing
      the table save?
    unit: multiplications
    tolerance: 0.02
    answer: batch * length * vocab * width
    why: >-
      All of them. The product does {{ vocab }} × {{ width }} for each of {{ batch * length }} ids,
      nearly all by zero. Indexing copies one row for each id, and multiplies nothing.
    mistakes:
      - value: batch * length * width
        belief: A matrix product skips zeros
        why: That is the size of the result. A dense product multiplies by every zero as well.
      - value: vocab * width
        belief: The table is gone through once a batch
        why: That is the cost of one id. Each position has a one-hot vector of its own.
      - value: 0
        belief: A lookup is a matrix product underneath
        why: The two give the same vectors, but indexing only copies rows.

  - name: context_limit
    kind: single
    section: One matrix at both ends
    prompt: >-
      A model with learned positions generates well until prompt and reply reach 128 tokens. At the
      next step it raises an index error, whatever the text. What has run out?
    options:
      - text: The rows of the position table, one for each place.
        right: true
        why: Place 129 has no vector to add. Feed back only the last 128 ids, or train with more.
      - text: The rows of the token table, one for each id.
        why: That error would depend on which ids occur, and not on how many.
      - text: The tokenizer's buffer, which holds one window.
        why: A tokenizer encodes text of any length. The limit belongs to the model.
      - text: The head's outputs, one for each token generated.
        why: The head has an output for each token of the vocabulary, and is used anew at every step.

  - name: padded_rows
    kind: number
    section: Rows that are no token
    graded: true
    draw:
      base: {from: 30080, to: 130048, step: 128}
      over: {from: 1, to: 30}
      multiple: [64, 128]
    let:
      vocab: base + over
    prompt: >-
      A tokenizer's highest id is {{ vocab - 1 }}. For speed, you want the table's row count to be
      a multiple of {{ multiple }}, and as small as it can be. How many rows do you give it?
    unit: rows
    answer: base + multiple
    why: >-
      Ids start at 0, so {{ vocab }} rows are needed, and the next multiple of {{ multiple }} adds
      {{ answer - vocab }} that stand for no token.
    mistakes:
      - value: base
        belief: Padding rounds to the nearest multiple
        why: That rounds down, which leaves the highest ids without a row.
      - value: vocab + multiple
        belief: Padding adds a fixed number of rows
        why: That adds {{ multiple }} rows, and the result is no multiple of {{ multiple }}.
      - value: answer - vocab
        belief: Only the added rows were counted
        why: That is how many rows are added. The question asks for all of them.

  - name: mask_the_padding
    kind: single
    section: Rows that are no token
    inline: true
    prompt: >-
      You pad GPT-2's 50,257 rows to 50,304. Now and then, sampling gives an id such as 50,290, and
      decoding fails. What makes that impossible?
    options:
      - text: Set the extra logits to minus infinity before the softmax.
        right: true
        why: Their probability is then exactly zero, and the real tokens share all of it.
      - text: Set the extra logits to zero just before taking the softmax.
        why: A logit of zero is a weight of one, and may be higher than every real token's.
      - text: Fill the extra rows of the head with zeros.
        why: A row of zeros gives a logit of zero, which is an ordinary score and can be sampled.
      - text: Train for longer, until the model learns not to pick them.
        why: Training makes them unlikely and never impossible. Over millions of draws, one comes up.

  - name: logits_shape
    kind: single
    section: From logits back to text
    prompt: >-
      You feed a batch of 2 prompts, each of 10 ids, to a model of width 64 with 1,000 tokens. You
      want the next token of each prompt. What do you sample from?
    options:
      - text: "`logits[:, -1]`, which has the shape (2, 1000)."
        right: true
        why: Each position scores the token after it, so only the last one looks past the prompt.
      - text: "`logits[:, 0]`, which has the shape (2, 1000)."
        why: The first position has seen one token, and predicts the second, which you already have.
      - text: "`logits[:, -1]`, which has the shape (2, 64)."
        why: 64 is the width going into the head. Coming out, there is one score for each token.
      - text: "`logits.mean(1)`, which has the shape (2, 1000)."
        why: That blends ten predictions of ten different tokens. The last has seen the whole prompt.

  - name: added_tokens
    kind: several
    section: Adding tokens
    graded: true
    prompt: >-
      You add three special tokens to a trained model's tokenizer, and the first prompt that uses
      one raises an index error. You then resize the tied table, starting each new row at the mean
      of the old ones. What holds now?
    options:
      - text: Text without the new tokens gets almost the same loss as before.
        right: true
        why: The old rows are kept, and a mean row gets a middling logit that takes little probability.
      - text: The model can't yet tell the three new tokens apart.
        right: true
        why: Their rows are equal. They come to differ only through training on text that uses them.
      - text: The old tokens' ids have each moved up by three.
        why: New ids go at the end. If old ones moved, every trained row would be misread.
      - text: The model infers what each token means from its name.
        why: The name never reaches the model. It gets the row, and the row is only an average.
      - text: The attention layers have to be resized to match the table.
        why: They work on vectors of the model's width, which has not changed.

  - name: zero_rows
    kind: single
    section: Adding tokens
    inline: true
    prompt: >-
      You add one token to a trained, tied model, and fill its row with zeros to be safe. On text
      that never uses the new token, the loss becomes many times what it was. How can that be?
    options:
      - text: The new logit is 0, and the old logits all lie far below that.
        right: true
        why: >-
          The head scores every row at every step, and softmax sees only differences. A row at the
          mean gets the mean logit, which is never the largest.
      - text: It can't be the row, which is never looked up for this text.
        why: It is never read on the way in. But the table is also the head, which uses every row.
      - text: The softmax divides by the zero row, and overflows.
        why: Softmax exponentiates first, so a logit of 0 is a harmless-looking weight of 1.
      - text: The new row has moved each of the old ids along by one.
        why: A new row goes at the end, and every old id keeps the row that it had.

  - name: swapped_tokenizer
    kind: single
    section: The wrong tokenizer raises no error
    prompt: >-
      A release swaps a trained model's tokenizer for a newer one of exactly the same size, which
      compresses better. The weights are untouched. What do users see?
    options:
      - text: Nonsense, with no error anywhere in the logs.
        right: true
        why: >-
          Every id is in range, but picks a row that was learned for some other text. Save the
          vocabulary with the weights, and compare the two at start-up.
      - text: The same answers as before, for fewer tokens.
        why: The model never sees text. It knows ids, and the new ones mean other things.
      - text: Slightly worse answers, mostly on rare words.
        why: Common words are renumbered too. The loss is near that of blind guessing, or worse.
      - text: An index error on the first request.
        why: That takes an id past the end of the table. With equal sizes there is none.

  - name: startup_check
    kind: single
    section: The wrong tokenizer raises no error
    graded: true
    prompt: >-
      You want a server to refuse to start if its tokenizer isn't the one that the weights were
      trained with. Which check does that?
    options:
      - text: Compare its pattern, and each id's token, with copies from training.
        right: true
        why: Those decide what every id means. The copies have to be saved with the weights.
      - text: Compare its number of tokens with the number of rows in the model's table.
        why: Two tokenizers can be the same size, and the right one can be smaller than a padded table.
      - text: Encode and decode a test text, and see that it comes back the same.
        why: Any sound tokenizer passes that. It tests the tokenizer against itself, not the weights.
      - text: Run one prompt through the model, and see that nothing raises.
        why: Wrong ids that are in range go through every layer without complaint.

  - name: chunked_loss
    kind: number
    section: "Stretch: a loss that never holds all the logits"
    draw:
      positions: [8192, 16384, 32768, 65536]
      chunk: [256, 512, 1024, 2048]
      vocab: [50304, 100352, 128256, 200064]
    prompt: >-
      A batch has {{ positions }} positions, and the head has {{ vocab }} rows. You compute the loss
      in checkpointed chunks of {{ chunk }} positions. How large is the biggest tensor of float32
      logits that ever exists? An MB is a million bytes.
    unit: MB
    tolerance: 0.03
    answer: chunk * vocab * 4 / 1e6
    why: >-
      One chunk is {{ chunk }} × {{ vocab }} × 4 bytes, which is {{ positions // chunk }} times less
      than the whole. The loss is a sum over positions, so it comes out the same.
    mistakes:
      - value: positions * vocab * 4 / 1e6
        belief: The loss needs all logits at once
        why: That is the whole batch. A position's softmax needs only that position's logits.
      - value: chunk * vocab * 2 / 1e6
        belief: A float32 is two bytes
        why: That would be bfloat16. A float32 takes four bytes.
      - value: chunk * vocab / 1e6
        belief: A number is a byte
        why: That is how many million numbers there are. Each takes four bytes.

  - name: loop_is_not_enough
    kind: single
    section: "Stretch: a loss that never holds all the logits"
    prompt: >-
      To save memory in training, you compute the loss in a plain loop over 32 chunks, add the parts
      up, and call `backward` once. Memory still climbs with every chunk. Why?
    options:
      - text: Autograd keeps each chunk's softmax for the backward pass.
        right: true
        why: A checkpoint keeps only a chunk's inputs, and makes its logits again when they are wanted.
      - text: The softmax needs the logits of all positions to normalise.
        why: It normalises over the vocabulary, within one position. Positions are independent.
      - text: Each chunk makes its own copy of the head's weight matrix.
        why: All chunks read the same weights. What piles up is as large as their logits.
      - text: Python frees the loop's tensors only when the function returns.
        why: A tensor goes as soon as nothing refers to it. Here the graph still does.

interviews:
  - question: Take me from a string to the model's next token, with the shapes.
    junior: >-
      The tokenizer gives ids, (B, T). The table turns them into vectors, (B, T, d). The blocks keep
      that shape, and the head gives logits, (B, T, V). Sample from the last position, decode, and
      repeat.
    senior: >-
      The two ends look alike and cost differently. Going in is a row read; coming out is a product
      with all V rows, so in generation I apply it to the last position only. Positions are added
      after the lookup, and set the context limit. Before sampling I mask the rows that are no
      token. I feed back the id and not its text, and decode through a stream decoder.
  - question: After a deployment the model writes nonsense, and nothing has crashed. Where do you look?
    junior: >-
      I would check that the right weights and tokenizer were loaded, and that the vocabulary sizes
      match.
    senior: >-
      Equal sizes prove nothing, and nor does a round trip. I would encode a known text and compare
      the ids with those from training, then take its loss: a figure near or above ln V says that
      the ids mean nothing to the model. Next come the special ids and the chat template. To stop it
      happening again, I would save the vocabulary and pattern with the weights and refuse to start
      on a mismatch.
