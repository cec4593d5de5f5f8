import { app } from '../../support/bundle.js';

/** Bootstrap's components: plain HTML, styled beyond recognition. */
export const bootstrap = () =>
  app(
    `import 'bootstrap/dist/css/bootstrap.css';
     import 'bootstrap/dist/js/bootstrap.bundle.js';`,
    `<a class="visually-hidden-focusable" href="#main">Skip to content</a>
    <nav class="navbar navbar-expand-lg"><a class="navbar-brand" href="#">Library</a>
      <button class="navbar-toggler" aria-label="Toggle navigation"><span class="navbar-toggler-icon"></span></button>
      <div class="collapse navbar-collapse"><ul class="navbar-nav">
        <li><a class="nav-link active" aria-current="page" href="#books">Books</a>
        <li class="dropdown"><a class="nav-link dropdown-toggle" href="#" role="button" data-bs-toggle="dropdown" aria-expanded="false">Genres</a>
          <ul class="dropdown-menu"><li><a class="dropdown-item" href="#poetry">Poetry</a></ul>
        <li><a class="nav-link disabled" aria-disabled="true">Films</a></ul>
        <form role="search"><input class="form-control" type="search" placeholder="Search" aria-label="Search the catalogue"></form></div></nav>
    <main id="main" class="container">
      <div class="alert alert-info alert-dismissible" role="alert">One loan is due. <a class="alert-link" href="#loans">See loans</a><button class="btn-close" aria-label="Close"></button></div>
      <button class="btn position-relative">Holds <span class="badge position-absolute">2<span class="visually-hidden">ready to collect</span></span></button>
      <button class="btn" disabled><span class="spinner-border" aria-hidden="true"></span><span role="status">Loading</span></button>
      <button class="btn active" data-bs-toggle="button" aria-pressed="true">Large print</button>
      <div class="form-floating"><input class="form-control" id="mail" type="email" placeholder="name@example.com" required><label for="mail">Email</label></div>
      <div class="input-group"><span class="input-group-text" id="card">Reader number</span><input class="form-control" aria-labelledby="card" value="42" readonly></div>
      <select class="form-select" aria-label="Branch"><option>Central<option selected>Harbour</select>
      <div class="form-check form-switch"><input class="form-check-input" type="checkbox" role="switch" id="remind" checked><label for="remind">Remind me</label></div>
      <div class="btn-group" role="group" aria-label="Format"><input type="radio" class="btn-check" name="format" id="paper" checked><label class="btn" for="paper">Paper</label>
        <input type="radio" class="btn-check" name="format" id="audio"><label class="btn" for="audio">Audio</label></div>
      <label for="weeks">Weeks</label><input type="range" class="form-range" id="weeks" min="1" max="6" value="2">
      <fieldset disabled><legend>Staff only</legend><label>Shelf <input class="form-control"></label><button class="btn">Move</button></fieldset>
      <ul class="nav nav-tabs" role="tablist"><li role="presentation"><button class="nav-link active" role="tab" data-bs-toggle="tab" data-bs-target="#new">New</button>
        <li role="presentation"><button class="nav-link" role="tab" data-bs-toggle="tab" data-bs-target="#old">Classics</button></ul>
      <div class="tab-content"><div class="tab-pane active" id="new" role="tabpanel">Nine this week</div><div class="tab-pane" id="old" role="tabpanel">Always in</div></div>
      <div class="accordion"><h2><button class="accordion-button" aria-expanded="true">Hours</button></h2><div class="collapse show">Nine to five</div>
        <h2><button class="accordion-button collapsed" aria-expanded="false">Fines</button></h2><div class="collapse">None at all</div></div>
      <div class="card"><div class="card-body"><h5 class="text-uppercase">Book club</h5><p>Every Friday</p><a href="#club" class="stretched-link">Join</a></div></div>
      <div class="list-group"><a href="#one" class="list-group-item"><div class="d-flex"><h5>Dune</h5><small>3 days ago</small></div><p>Sand and spice</p></a></div>
      <div class="table-responsive"><table class="table"><caption>Loans</caption><tr><th>Title<th>Due<th><tr><th>Emma<td>May<td><button class="btn">Renew</button></table></div>
      <nav aria-label="Pages"><ul class="pagination"><li><a class="page-link" href="#p0" aria-label="Previous"><span aria-hidden="true">«</span></a><li><a class="page-link" href="#p1">1</a></ul></nav>
      <div class="progress" role="progressbar" aria-label="Read so far" aria-valuenow="25"><div class="progress-bar" style="width: 25%">25%</div></div>
      <div class="modal fade" tabindex="-1" aria-hidden="true"><button>Never seen</button></div>
      <div class="offcanvas offcanvas-start" tabindex="-1"><button>Nor this</button></div>
    </main>`,
  );
