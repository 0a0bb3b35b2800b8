# conda env create -f environment.yml && conda activate token-school && token-school start
name: token-school
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.15
  - alembic>=1.13,<2
  - babel>=2.10,<3
  - filelock>=3.15,<5
  - huggingface_hub>=1.0,<3
  - ipykernel>=6.29,<8
  - ipython>=8.20,<10
  - ipywidgets>=8.1,<9
  - jinja2>=3.1,<4
  - jupyter_client>=8.6,<9
  - jupyterlab>=4.2,<5
  - jupytext>=1.16,<2
  - markupsafe>=2.1,<4
  - matplotlib-base>=3.9,<4
  - nbclient>=0.10,<1
  - nbformat>=5.10,<6
  - nbgrader>=0.9.5,<0.10
  - numpy>=2.0,<3
  - packaging>=24
  - psutil>=6,<8
  - pyyaml>=6,<7
  - regex>=2024.11.6
  - safetensors>=0.5,<1
  - sentencepiece>=0.2.1,<0.3
  - sqlalchemy>=2.0,<3
  - tiktoken>=0.12,<1
  - tokenizers>=0.22,<1
  - pytorch>=2.6,<3
  - tqdm>=4.66,<5
  - traitlets>=5.14,<6
  - python-tzdata
  - pip
  - pip:
      - --editable .
