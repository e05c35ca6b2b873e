FROM python:3.15-slim
WORKDIR /src
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . && useradd --create-home seatwise && install -d -o seatwise /data
USER seatwise
WORKDIR /data
ENV SEATWISE_HOME=/data
ENTRYPOINT ["seatwise"]
